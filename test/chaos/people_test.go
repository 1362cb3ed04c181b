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
		InDoubt                         bool      `json:"in_doubt"`
		CreatedAt                       time.Time `json:"created_at"`
	}
}

var causes = []string{"refused", "refused", "outcome_unknown", "outcome_unknown", "contract_drift", "out_of_order", ""}

func (c *cluster) api(n *node, route, body string) (list listed, status int) {
	method, path, _ := strings.Cut(route, " ")
	status = c.call(n, method+" /api/v1"+path, body, map[string]string{"Authorization": "Bearer " + c.token}, &list)
	if status == http.StatusInternalServerError {
		logs := c.logs()
		c.t.Errorf("%s got 500: %.300s", route, logs[max(0, strings.LastIndex(logs, "request failed")):])
	}
	return list, status
}

// awaitPeople lets them work through the dead letters, for as long as those get fewer.
func (c *cluster) awaitPeople() {
	for least, since := -1, time.Now(); least != 0 && time.Since(since) < timeout+settle+time.Second; time.Sleep(200 * time.Millisecond) {
		var open int
		c.db.Raw(`SELECT count(*) FROM dead_letters WHERE state = 'open' AND NOT superseded`).Scan(&open)
		if least < 0 || open < least {
			least, since = open, time.Now()
		}
	}
}

// actAsPerson replays, discards, restores and approves at random. It never
// forces old data through, and says what happened only after looking.
func (c *cluster) actAsPerson(ctx context.Context, random *rand.Rand) {
	api := func(route, body string) listed {
		list, _ := c.api(c.nodes[random.IntN(len(c.nodes))], route, body)
		return list
	}
	const why = `{"reason": "chaos"}`
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		for _, letter := range api("GET /dead-letters?state=open&superseded=false&limit=20&cause="+causes[random.IntN(len(causes))], "").Items {
			act := func(action, body string) { api("POST /dead-letters/"+letter.ID+"/"+action, body) }
			if letter.Flow == "carry" { // whose writes are all safe to repeat
				act("replay", why)
				continue
			}
			var order int
			_, _ = fmt.Sscanf(letter.Entity, "order:%d", &order)
			held, sure := c.systems[strings.TrimRight(letter.System, "0123456789")].holds(order)
			switch luck := random.IntN(10); {
			case luck == 0:
				act("discard", why)
			case luck < 3 || !letter.InDoubt || letter.Flow != "create" && letter.Cause != "contract_drift":
				act("replay", why)
			case letter.Flow != "create": // its answer says that it was not applied
				act("replay", `{"reason": "chaos", "not_applied": true}`)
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
