package chaos

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

type listed struct {
	Items []struct {
		ID, Cause, System, Entity, Flow string
		CreatedAt                       time.Time `json:"created_at"`
	}
}

// actAsPerson replays, discards, restores and approves at random. It never
// forces old data through, and says what happened only after looking.
func (c *cluster) actAsPerson(ctx context.Context, random *rand.Rand) {
	api := func(route, body string) (list listed) {
		method, path, _ := strings.Cut(route, " ")
		status := c.call(c.nodes[random.IntN(len(c.nodes))], method+" /api/v1"+path, body, map[string]string{"Authorization": "Bearer " + c.token}, &list)
		if status == http.StatusInternalServerError {
			logs := c.logs()
			c.t.Errorf("%s got 500: %.300s", route, logs[max(0, strings.LastIndex(logs, "request failed")):])
		}
		return list
	}
	const why = `{"reason": "chaos"}`
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		for _, letter := range api("GET /dead-letters?state=open&superseded=false&limit=20", "").Items {
			act := func(action, body string) { api("POST /dead-letters/"+letter.ID+"/"+action, body) }
			var order int
			_, _ = fmt.Sscanf(letter.Entity, "order:%d", &order)
			held, sure := c.systems[letter.System].holds(order)
			switch luck := random.IntN(10); {
			case luck == 0:
				act("discard", why)
			case luck < 5 || letter.Cause != "outcome_unknown" || letter.Flow != "create":
				act("replay", why)
			case held:
				act("resolve", why)
			case sure && time.Since(letter.CreatedAt) > timeout+settle:
				act("replay", `{"reason": "chaos", "not_applied": true}`)
			}
		}
		for _, letter := range api("GET /dead-letters?state=discarded&limit=1", "").Items {
			api("POST /dead-letters/"+letter.ID+"/restore", why)
		}
		for _, correction := range api("GET /corrections?state=pending&limit=20", "").Items {
			api("POST /corrections/"+correction.ID+"/approve", why)
		}
		if random.IntN(10) == 0 {
			api("POST /reconciliations/orders/runs", "")
		}
	}
}
