package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/internal/demo/pretend"
	"relevo/internal/desk/deadletter"
	"relevo/internal/gateway/flow"
	"relevo/models"
)

// scene is some orders of the past week that met the same trouble.
type scene struct {
	orders   []int // which, counting back from the last
	story    func(at time.Time) []pretend.Webhook
	trouble  func(*config.Config)
	attempts int
	then     func(ctx context.Context, stories [][]pretend.Webhook) error

	stories [][]pretend.Webhook // each order's webhooks
}

func span(from, to int) (places []int) {
	for n := from; n <= to; n++ {
		places = append(places, n)
	}
	return places
}

// scenes leave an open dead letter of every cause, and some that people have dealt with.
func (p past) scenes() []*scene {
	plain := func(at time.Time) []pretend.Webhook { return []pretend.Webhook{p.Shop.Place(at)} }
	crmDown := func(*config.Config) { p.crm.busyShare.Store(100) }
	parkLate := func(cfg *config.Config) { cfg.Flows["changed-order"].Late = config.LatePark }
	fault := func(system *pretend.System, kind pretend.FaultKind, route string) func(*config.Config) {
		return func(*config.Config) { system.SetFault(pretend.Fault{Kind: kind, Route: route}) }
	}
	return []*scene{
		{orders: span(200, 205), story: plain, trouble: crmDown, attempts: 3, then: p.replayAll},
		{orders: []int{150}, story: p.discontinued, then: p.discardAll},
		{orders: []int{66}, story: plain, attempts: 2, trouble: p.failUndo},
		{orders: span(57, 58), story: plain, trouble: func(cfg *config.Config) { cfg.Systems["erp"].Auth = config.Auth{} }},
		{orders: []int{53}, story: p.changedTwice, trouble: parkLate, then: p.sendStraggler},
		{orders: []int{48}, story: plain, trouble: fault(p.ERP.System, pretend.ChangedContract, pretend.RouteCreateOrder)},
		{orders: []int{44}, story: p.rewritten(`"customer":\{"id":\d+,`, `"customer":{`)},
		{orders: []int{35}, story: p.rewritten(`"total_price":"([\d.]+)"`, `"total_price":$1`)},
		{orders: span(16, 29), story: plain, trouble: crmDown, attempts: 3},
		{orders: []int{13}, story: p.conflicting, then: p.knock},
		{orders: []int{11, 9, 6}, story: p.discontinued},
		{orders: []int{8}, story: p.novel},
		{orders: span(3, 4), story: plain, trouble: fault(p.CRM.System, pretend.Cut, pretend.RouteAddSale)},
	}
}

func (p past) discontinued(at time.Time) []pretend.Webhook {
	return []pretend.Webhook{p.Shop.PlaceDiscontinued(at)}
}

func (p past) novel(at time.Time) []pretend.Webhook {
	return []pretend.Webhook{p.Shop.PlaceNovelty(at)}
}

// rewritten is an order whose webhook the shop got wrong.
func (p past) rewritten(pattern, replacement string) func(time.Time) []pretend.Webhook {
	return func(at time.Time) []pretend.Webhook {
		hook := p.Shop.Place(at)
		hook.Body = regexp.MustCompile(pattern).ReplaceAll(hook.Body, []byte(replacement))
		return []pretend.Webhook{hook}
	}
}

func (p past) conflicting(at time.Time) []pretend.Webhook {
	first := p.Shop.Place(at)
	second := first
	second.Body = bytes.Replace(first.Body, []byte(`"financial_status":"paid"`), []byte(`"financial_status":"partially_refunded"`), 1)
	second.Body = bytes.Replace(second.Body, []byte(`"total_discounts":"0.00"`), []byte(`"total_discounts":"5.00"`), 1)
	return []pretend.Webhook{first, second}
}

func (p past) changedTwice(at time.Time) []pretend.Webhook {
	created := p.Shop.Place(at)
	updated, _ := p.Shop.Update(created.Order.ID, at.Add(time.Minute)) // the order is there, and open
	return []pretend.Webhook{created, updated}
}

// sendStraggler sends news of an earlier state, once a later one has been delivered.
func (p past) sendStraggler(ctx context.Context, stories [][]pretend.Webhook) error {
	straggler := stories[0][0]
	straggler.ID, straggler.Topic = straggler.ID+"-2", pretend.TopicUpdated
	return p.tell(ctx, [][]pretend.Webhook{{straggler}})
}

// failUndo has the CRM refuse a sale, and the ERP fail to take the order back.
func (p past) failUndo(cfg *config.Config) {
	sale := cfg.Flows["new-order"].Step("sale")
	sale.OnFailure, sale.Request.SOAP.User = config.Compensate, "retired"
	p.ERP.SetFault(pretend.Fault{Kind: pretend.Down, Route: pretend.RouteDeleteOrder})
}

// knock is a sender with the wrong secret.
func (p past) knock(ctx context.Context, _ [][]pretend.Webhook) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.Hooks+"/hooks/shop", strings.NewReader("{}"))
	if err != nil {
		return err
	}
	request.Close = true
	request.Header.Set("X-Shopify-Hmac-Sha256", strings.Repeat("A", 43)+"=")
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return answer.Body.Close()
}

func (p past) replayAll(ctx context.Context, stories [][]pretend.Webhook) error {
	p.mend()
	return p.onLetters(ctx, stories, func(desk deadletter.Desk, id int64) error {
		return desk.Replay(ctx, id, "The CRM is back", flow.Waivers{})
	})
}

func (p past) discardAll(ctx context.Context, stories [][]pretend.Webhook) error {
	return p.onLetters(ctx, stories, func(desk deadletter.Desk, id int64) error {
		return errors.Join(
			desk.Note(ctx, id, "Called the customer, who does not want another hamper"),
			desk.Discard(ctx, id, "Refunded in the shop"))
	})
}

func (p past) onLetters(ctx context.Context, stories [][]pretend.Webhook, act func(deadletter.Desk, int64) error) error {
	desk := deadletter.Desk{DB: p.DB, Key: p.Key, Config: p.Config(), By: models.Actor{Name: "support@example.com", Role: models.Support}}
	for _, story := range stories {
		var ids []int64
		filter := deadletter.Filter{State: models.LetterOpen, Entity: fmt.Sprint("order:", story[0].Order.ID)}
		if err := filter.Query(p.DB.WithContext(ctx)).Pluck("id", &ids).Error; err != nil {
			return err
		}
		for _, id := range ids {
			if err := act(desk, id); err != nil {
				return err
			}
		}
	}
	return nil
}
