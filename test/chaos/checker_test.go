package chaos

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// account is what Relevo says of an event. The checker believes none of it that
// the senders' and the systems' own logs can speak to.
type account struct {
	ID       string
	Key      string
	State    string
	Reason   bool
	Letter   bool // it has a dead letter with a cause and an owner, open or discarded
	Doubting bool // a write of it may have been applied
	Stranded bool // it is parked or skipped for want of the flow that it follows
}

func check(t *testing.T, c *cluster) (figures string) {
	t.Helper()
	var accounts []account
	c.must(c.db.Raw(`
		SELECT 'ev_' || id AS id, key, state,
			reason IS NOT NULL OR EXISTS (SELECT FROM deliveries WHERE event_id = events.id AND reason IS NOT NULL) AS reason,
			EXISTS (SELECT FROM dead_letters WHERE event_id = events.id AND state IN ('open', 'discarded') AND cause <> '' AND owner <> '') AS letter,
			EXISTS (SELECT FROM deliveries JOIN steps ON delivery_id = deliveries.id
				WHERE event_id = events.id AND NOT replaced AND (doubt_from IS NOT NULL OR open_attempt IS NOT NULL)) AS doubting,
			EXISTS (SELECT FROM deliveries WHERE event_id = events.id AND state IN ('dead', 'skipped')
				AND reason->>'code' IN ('flow_never_done', 'flow_given_up')) AS stranded
		FROM events`).Scan(&accounts).Error)

	broken := map[string][]string{}
	breaks := func(promise, format string, args ...any) {
		broken[promise] = append(broken[promise], fmt.Sprintf(format, args...))
	}
	byID, keys, states := map[string]account{}, map[string]bool{}, map[string]int{}
	for _, a := range accounts {
		if byID[a.ID] = a; keys[a.Key] {
			breaks("one key, one event", "%s is stored twice", a.Key)
		}
		keys[a.Key] = true
		states[a.State]++
		if a.Doubting && !a.Letter {
			breaks("doubt is with a person", "%s is in doubt and %s, with no letter", a.ID, a.State)
		}
	}
	for hook, ids := range c.shop.log {
		checkWebhook(c, hook, ids, byID[ids[0]], breaks)
	}
	checkCancellations(c, byID, breaks)
	checkParcels(c, breaks)
	writes, mishaps, excused := 0, 0, 0
	for name, s := range c.systems {
		for _, effects := range s.log {
			excused += checkRecord(name, effects, c.lost, breaks)
			writes += len(effects)
		}
		mishaps += s.mishaps
	}
	if _, rest, crashed := strings.Cut(c.logs(), "panic"); crashed {
		breaks("no worker crashes", "panic%.2000s", rest)
	}

	for promise, cases := range broken {
		t.Errorf("broken %d times: %s\n  %s", len(cases), promise, strings.Join(cases[:min(len(cases), 5)], "\n  "))
	}
	var lost, corrected int64
	c.db.Raw(`SELECT count(*) FROM attempts WHERE reason->>'code' = 'worker_lost'`).Scan(&lost)
	c.db.Raw(`SELECT count(*) FROM corrections WHERE state = 'applied'`).Scan(&corrected)
	return fmt.Sprintf("%d events got 200 and ended as %v; %d writes took effect; %d calls went wrong; %d lost their worker; %d corrections were applied; "+
		"%d old writes went over one that the database had lost", len(c.shop.log), states, writes, mishaps, lost, corrected, excused)
}

func checkWebhook(c *cluster, hook webhook, ids []string, a account, breaks func(string, string, ...any)) {
	if len(slices.Compact(slices.Clone(ids))) > 1 {
		breaks("one key, one event", "%s was answered with %v", hook.Key, ids)
	}
	switch {
	case a.Key != hook.Key:
		breaks("accepted means stored", "%s got 200 as %s, which is not stored", hook.Key, ids[0])
	case a.State == "done":
		for name, s := range c.systems {
			took := slices.ContainsFunc(s.log[hook.Order.ID], func(e effect) bool { return e.record == hook.Order })
			if !took && (hook.Type == "created" || name != "lookup") {
				breaks("done means applied", "%s (%s) is done, and %s never applied it", hook.Key, a.ID, name)
			}
		}
	case a.State == "skipped" && a.Reason, (a.State == "dead" || a.State == "discarded") && a.Letter:
	default:
		breaks("nothing disappears", "%s (%s) is %s, with no reason or letter", hook.Key, a.ID, a.State)
	}
}

// checkCancellations looks for a cancellation that was left behind by an order that has since been made.
func checkCancellations(c *cluster, byID map[string]account, breaks func(string, string, ...any)) {
	made := map[int]bool{}
	for hook, ids := range c.shop.log {
		made[hook.Order.ID] = made[hook.Order.ID] || hook.Type == "created" && byID[ids[0]].State == "done"
	}
	for hook, ids := range c.shop.log {
		if hook.Type == "cancelled" && made[hook.Order.ID] && byID[ids[0]].Stranded {
			breaks("a cancelled order is not brought back", "order %d was made, and its cancellation (%s) left behind", hook.Order.ID, ids[0])
		}
	}
}

// checkRecord excuses old data only over a write that the database has lost, and counts those.
func checkRecord(system string, effects []effect, lost []span, breaks func(string, string, ...any)) (excused int) {
	creations := 0
	var newest effect
	for _, e := range effects {
		switch {
		case e.creates:
			creations++
		case !e.before(newest.record):
			newest = e
		case slices.ContainsFunc(lost, func(s span) bool { return s.holds(newest.at) && e.at.After(s.from) }):
			excused++
		default:
			breaks("old data never overwrites new", "%s applied %+v over %+v", system, e.record, newest.record)
		}
	}
	if creations > 1 {
		breaks("no write takes effect twice", "%s made order %d %d times", system, effects[0].ID, creations)
	}
	return excused
}
