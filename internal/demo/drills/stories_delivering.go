package drills

import (
	"time"

	"relevo/internal/demo/drill"
	"relevo/internal/demo/pretend"
)

// slowOrder is past the ERP's timeout in relevo.yaml, and within its settle.
var slowOrder = pretend.Fault{Kind: pretend.Slow, Route: pretend.RouteCreateOrder, Next: 1, Delay: 3 * time.Second}

func lostAnswer(s *stage) {
	order := s.place()
	s.erp.SetFault(pretend.Fault{Kind: pretend.Cut, Route: pretend.RouteCreateOrder, Next: 1})
	s.say("send_cut", "order", number(order))
	s.send(order, "accepted")
	s.awaitRest()
	s.checkLookedUp("connection_cut")
	s.finish(order)
}

func timeout(s *stage) {
	order := s.place()
	s.erp.SetFault(slowOrder)
	s.say("send_slow", "order", number(order))
	s.send(order, "accepted")
	s.check(drill.Answer, "answered_first", "0", count(s.erp.Orders()))
	s.awaitRest()
	s.checkLookedUp("timed_out")
	s.finish(order)
}

// checkLookedUp expects the first call to have ended in doubt, and a lookup to have settled it.
func (s *stage) checkLookedUp(trouble string) {
	s.say("look_up")
	s.check(drill.Recovery, "first_call", trouble, s.read(`SELECT coalesce(reason->>'code', meaning) FROM attempts ORDER BY id LIMIT 1`))
	searched := "no"
	if len(s.erp.Requests(pretend.RouteListOrders)) > 0 {
		searched = "yes"
	}
	s.check(drill.Recovery, "erp_searched", "yes", searched)
	s.checkOneOrderCall()
}

func partialFailure(s *stage) {
	order := s.place()
	s.crm.SetFault(pretend.Fault{Kind: pretend.Down})
	s.say("send_crm_down", "order", number(order))
	s.send(order, "accepted")
	s.awaitRest()
	s.checkCopies(order, 1, 0)
	s.checkRecord(order, "dead")
	s.checkLetters("outcome_unknown")

	s.crm.Heal()
	s.say("replay_blindly")
	s.check(drill.Recovery, "request", "stopped", s.actOnLetter("replay", `{"reason": "the CRM is back"}`))
	s.say("replay_not_applied")
	s.check(drill.Recovery, "request", "allowed", s.actOnLetter("replay", `{"reason": "the CRM has no such sale", "not_applied": true}`))
	s.awaitRest()
	s.checkOneOrderCall()
	s.finish(order)
}

func killed(s *stage) {
	order := s.place()
	s.erp.SetFault(pretend.Fault{Kind: pretend.Slow, Route: pretend.RouteCreateOrder, Next: 1})
	s.say("send", "order", number(order))
	s.send(order, "accepted")
	s.awaitOrderCalls(1)
	diedOf := s.node.kill()
	s.erp.Heal()
	s.say("kill")
	s.check(drill.Recovery, "died_of", "SIGKILL", diedOf)
	s.awaitOrders(1)
	s.checkCopies(order, 1, 0)

	s.say("restart")
	s.node = s.startNode()
	s.awaitRest()
	s.checkLookedUp("worker_lost")
	comeBackFromTheDead(s)
	s.finish(order)
}

func (s *stage) awaitOrders(n int) {
	s.must(s.erp.Await(s.ctx, func() bool { return len(s.erp.Orders()) >= n }))
}

// comeBackFromTheDead tries the fence, which a killed node never meets. A frozen
// one wakes with old news of a call, while its successor's is still in the ERP.
// If it could record that, the order would be looked for, missed, and sent again.
func comeBackFromTheDead(s *stage) {
	order, sleeper, frozen := s.place(), s.node, make(chan error, 1)
	calls := len(s.erp.Requests(pretend.RouteCreateOrder))
	s.loseNextOrder(func() { frozen <- sleeper.freeze() })
	s.erp.SetFault(slowOrder)
	s.say("freeze", "order", number(order))
	_, _ = s.post(sleeper, order) // it may freeze before it has answered
	select {
	case err := <-frozen:
		s.must(err)
	case <-s.ctx.Done():
		s.must(s.ctx.Err())
	}

	s.node = s.startNode()
	s.awaitOrderCalls(calls + 1)
	s.must(sleeper.thaw())
	s.say("thaw")
	s.awaitRest()
	s.checkCopies(order, 1, 1)
}
