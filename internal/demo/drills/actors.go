package drills

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"relevo/internal/demo/drill"
	"relevo/internal/demo/pretend"
)

// answer is what the shop was told of one webhook.
type answer struct {
	status     int
	ID         string
	Outcome    string
	State      string
	References map[string]string
}

func (a answer) String() string { return strings.TrimSpace(fmt.Sprint(a.status, " ", a.Outcome)) }

// place has the shop take an order. It did so an hour ago, which leaves room for
// changes since, and is past a reconciliation's grace.
func (s *stage) place() pretend.Webhook { return s.shop.Place(time.Now().Add(-time.Hour)) }

func number(hook pretend.Webhook) string { return strconv.Itoa(hook.Order.OrderNumber) }

// post may be called from any goroutine.
func (s *stage) post(to *node, hook pretend.Webhook) (answer, error) {
	reply, err := s.shop.Send(s.ctx, to.address+"/hooks/shop", hook)
	var body struct{ Events []answer }
	if json.Unmarshal(reply.Body, &body) != nil || len(body.Events) != 1 {
		return answer{status: reply.Status}, err
	}
	body.Events[0].status = reply.Status
	return body.Events[0], err
}

// send has the shop send a webhook, and checks what it is told.
func (s *stage) send(hook pretend.Webhook, outcome string) answer {
	got, err := s.post(s.node, hook)
	s.must(err)
	s.check(drill.Answer, "answer", "200 "+outcome, got.String())
	return got
}

// ask has a manager post to the API, and gives the status of the answer.
func (s *stage) ask(path, body string) string {
	request, err := http.NewRequestWithContext(s.ctx, http.MethodPost, s.node.address+"/api/v1"+path, strings.NewReader(body))
	s.must(err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	s.must(err)
	defer response.Body.Close()
	switch {
	case response.StatusCode/100 == 2:
		return "allowed"
	case response.StatusCode == http.StatusConflict:
		return "stopped"
	}
	return response.Status
}

// actOnLetter acts on the oldest open dead letter.
func (s *stage) actOnLetter(action, body string) string {
	return s.ask("/dead-letters/"+s.read(`SELECT id FROM dead_letters WHERE state = 'open' ORDER BY id LIMIT 1`)+"/"+action, body)
}
