package drills

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"relevo/internal/demo/drill"
	"relevo/internal/demo/pretend"
)

func duplicates(s *stage) {
	const copies = 40
	nodes, order := []*node{s.node, s.startNode()}, s.place()
	s.say("send_copies", "order", number(order), "count", strconv.Itoa(copies))
	answers, failures := make([]answer, copies), make([]error, copies)
	var sending sync.WaitGroup
	for i := range copies {
		sending.Go(func() { answers[i], failures[i] = s.post(nodes[i%len(nodes)], order) })
	}
	sending.Wait()
	s.must(errors.Join(failures...))

	told, events := map[string]int{}, map[string]bool{}
	for _, a := range answers {
		told[a.String()]++
		events[a.ID] = true
	}
	s.check(drill.Answer, "told_accepted", "1", strconv.Itoa(told["200 accepted"]))
	s.check(drill.Answer, "told_duplicate", strconv.Itoa(copies-1), strconv.Itoa(told["200 duplicate"]))
	s.check(drill.Record, "events_named", "1", strconv.Itoa(len(events)))
	s.awaitRest()
	s.checkOneOrderCall()
	s.finish(order)
}

func outOfOrder(s *stage) {
	order := s.place()
	older, err := s.shop.Update(order.Order.ID, order.TriggeredAt.Add(time.Minute))
	s.must(err)
	newer, err := s.shop.Update(order.Order.ID, order.TriggeredAt.Add(2*time.Minute))
	s.must(err)

	s.say("newest_first", "order", number(order), "total", newer.Order.TotalPrice.String())
	s.send(newer, "accepted")
	s.checkRecord(newer, "waiting")
	s.say("creation_second", "total", order.Order.TotalPrice.String())
	s.send(order, "accepted")
	s.awaitRest()
	s.say("older_last", "total", older.Order.TotalPrice.String())
	s.send(older, "accepted")
	s.awaitRest()
	s.checkRecord(older, "skipped")
	s.check(drill.Systems, "erp_old_writes", "0", count(slices.DeleteFunc(s.erp.Requests(pretend.RouteReplaceOrder), func(r pretend.Request) bool {
		return !bytes.Contains(r.Body, []byte(strconv.Quote(older.Order.TotalPrice.String())))
	})))
	s.finish(order)
}

func incompatible(s *stage) {
	order := s.place()
	broken := order
	broken.Body = bytes.Replace(order.Body, []byte(`"total_price":`), []byte(`"grand_total":`), 1)
	s.say("send_broken", "order", number(order))
	s.send(broken, "invalid")
	s.awaitRest()
	s.checkCopies(order, 0, 0)
	s.checkRecord(order, none)
	s.checkLetters("invalid_event")

	s.say("discard")
	s.check(drill.Recovery, "request", "allowed", s.actOnLetter("discard", `{"reason": "the shop will send it again"}`))
	s.say("send_mended")
	s.send(order, "accepted")
	s.finish(order)
}

func lostWebhook(s *stage) {
	// An ERP with no orders at all would make the run inconclusive.
	earlier := s.place()
	s.say("send", "order", number(earlier))
	s.send(earlier, "accepted")
	s.awaitRest()

	order := s.place()
	s.say("never_sent", "order", number(order))
	s.checkCopies(order, 0, 0)
	s.checkRecord(order, none)

	s.say("reconcile")
	s.check(drill.Recovery, "request", "allowed", s.ask("/reconciliations/orders/runs", `{}`))
	s.awaitRest()
	s.check(drill.Recovery, "corrections", fmt.Sprint(number(order), " missing"),
		s.read(`SELECT key || ' ' || kind FROM corrections WHERE state = 'pending'`))
	s.checkOneOrderCall()

	s.say("approve")
	s.check(drill.Recovery, "request", "allowed", s.ask("/corrections/"+s.read(`SELECT id FROM corrections LIMIT 1`)+"/approve", `{}`))
	s.awaitRest()
	s.check(drill.Recovery, "correction", "applied", s.read(`SELECT state FROM corrections`))
	s.checkCopies(order, 1, 1)

	s.say("arrives_late")
	s.send(order, "accepted")
	s.finish(order)
}
