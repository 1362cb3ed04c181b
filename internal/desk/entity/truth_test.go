package entity_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

const twoSystems = source + `
systems:
  erp: &quick {url: '${ERP}', timeout: 1s, settle: 0s, retry: {first: 1ms, max: 5ms, attempts: 2, budget: 1000%}, breaker: {failures: 100000}}
  crm: {<<: *quick, url: '${CRM}'}
flows:
  new:
    source: shop
    types: [new]
    group: data
    steps:
      - {name: customer, system: erp, method: PUT, path: '/customers/\(.n % 3)'}
      - name: order
        system: erp
        path: /orders
        once: create-order:\(.n)
        lookup: {path: '/orders/\(.n)', found: .}
        reference: .id
        undo: {method: DELETE, path: '/orders/\(.n)'}
      - {name: sale, system: crm, path: /orders, once: 'sale:\(.n)', repeatable: false, on_failure: compensate}
  changed:
    source: shop
    types: [changed]
    group: data
    after: {flow: new}
    steps: [{name: update, system: erp, method: PATCH, repeatable: true, path: '/orders/\(.n)'}]
  cancelled:
    source: shop
    types: [cancelled]
    group: data
    after: {flow: new}
    steps:
      - {name: remove-sale, system: crm, path: /rpc, repeatable: true}
      - {name: note, system: crm, path: /notes, repeatable: true}
`

// faulty is a system that fails one call in three: by refusing it, by failing before it, or by losing its answer.
type faulty struct {
	mu     sync.Mutex
	random *rand.Rand
	holds  map[string]bool
}

func (f *faulty) answer(c Call) Reply {
	f.mu.Lock()
	defer f.mu.Unlock()
	fault := f.random.IntN(12)
	switch fault {
	case 0:
		return Reply{Status: 422}
	case 1:
		return Reply{Status: 502}
	}
	var sent struct{ N json.Number }
	_ = json.Unmarshal([]byte(c.Text), &sent) // a read has no body
	n, byID := strings.CutPrefix(c.URL.Path, "/orders/")
	switch {
	case c.Route() == "POST /orders":
		n, f.holds[sent.N.String()] = sent.N.String(), true
	case c.Route() == "POST /rpc":
		delete(f.holds, sent.N.String())
	case byID && !f.holds[n]:
		return Reply{Status: 404, Body: `{"error": "no such order"}`}
	case c.Method == "DELETE":
		delete(f.holds, n)
	}
	if fault < 4 {
		return Reply{Cut: true}
	}
	return JSON(fmt.Sprintf(`{"id": "SO-%s"}`, n))
}

func (f *faulty) has(n string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.holds[n]
}

func TestWhatIsSaidOfEachSystemIsWhatItHolds(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r, random := New(t), rand.New(rand.NewPCG(seed, 0))
			systems := map[string]*faulty{}
			for i, name := range []string{"erp", "crm"} {
				systems[name] = &faulty{random: rand.New(rand.NewPCG(seed, uint64(i+1))), holds: map[string]bool{}}
				r.System(strings.ToUpper(name), systems[name].answer)
			}
			r.Start(twoSystems)
			seen := map[models.Presence]bool{}
			for round := range 4 {
				for n := range 40 {
					if kind := []string{"new", "new", "changed", "cancelled", ""}[random.IntN(2+min(3*round, 3))]; kind != "" {
						tell(r, kind, n, 10*round+random.IntN(25), fmt.Sprintf(`"id": "%d-%d", "cancelled": %t`, n, round, kind == "cancelled"))
					}
				}
				checkClaims(r, systems, seen)
				actOnLetters(r, systems, random)
				checkClaims(r, systems, seen)
			}
			for _, state := range []models.Presence{models.There, models.NotSure, models.NotTaken, models.Removed, models.NotDue} {
				Equal(t, "a history has led to "+string(state), seen[state], true)
			}
		})
	}
}

// actOnLetters does what support staff might. They tell the truth about a write in doubt. Relevo refuses what is unsafe.
func actOnLetters(r *Rig, systems map[string]*faulty, random *rand.Rand) {
	var letters []models.DeadLetter
	r.Must(r.DB.Where("state IN ('open', 'discarded')").Order("id").Find(&letters).Error)
	for _, letter := range letters {
		action, more := []string{"replay", "replay", "discard", "restore", "notes"}[random.IntN(5)], ""
		if creates := letter.Step == "sale"; action == "replay" && letter.InDoubt && creates {
			if more = `, "not_applied": true`; systems[letter.System].has(models.IDOf(letter.Entity)) {
				action, more = "resolve", ""
			}
		}
		r.API(models.Manager, fmt.Sprintf("POST /dead-letters/%d/%s", letter.ID, action), `{"reason": "a test"`+more+`}`)
	}
}

func checkClaims(r *Rig, systems map[string]*faulty, seen map[models.Presence]bool) {
	r.T.Helper()
	r.Await("all that can move to end", func() bool {
		return r.Count("(SELECT FROM deliveries WHERE finished_at IS NULL AND wait <> 'after' UNION ALL SELECT FROM reviews) AS moving") == 0
	})
	for _, item := range list(r, "") {
		var story struct{ Items []struct{ Summary string } }
		told := r.API(models.Support, "GET /trace?q="+item.Entity, "").Body
		r.Must(json.Unmarshal([]byte(told), &story))
		sentence := story.Items[0].Summary
		if _, cancelled := item.Milestones[models.Cancelled]; cancelled != strings.HasPrefix(sentence, "It has been cancelled") {
			r.T.Fatalf("%+v is told as %q", item, sentence)
		}
		for name, system := range systems {
			state, holds := item.Systems[name].State, system.has(models.IDOf(item.Entity))
			says := func(opening string) bool {
				_, rest, _ := strings.Cut(sentence, opening)
				rest, _, _ = strings.Cut(rest, ".")
				return strings.Contains(rest, strings.ToUpper(name))
			}
			wrongRecord := state != models.NotSure && holds != (state == models.There)
			if seen[state] = true; wrongRecord || says("It has reached") && !holds || holds && (says("It has not reached") || says("It was removed")) {
				r.T.Fatalf("that the %s holds %s is %t, but its record says %s, and its trace:\n%s", name, item.Entity, holds, state, told)
			}
		}
	}
}

func TestACustomerOrAPaymentIsNotTheOrder(t *testing.T) {
	r := New(t)
	r.System("ERP", func(c Call) Reply {
		if strings.Contains(c.Text, `"refuse": "`+c.URL.Path+`"`) {
			return Reply{Status: 422, Body: `{"error": "no"}`}
		}
		return Reply{Status: 200, Body: fmt.Sprintf(`{"id": %q}`, c.URL.Path)}
	})
	r.Start(source + `
systems:
  erp: {url: '${ERP}', idempotency: {kept: 24h}}
flows:
  new:
    source: shop
    types: [new]
    steps:
      - {name: customer, system: erp, path: /customers, once: 'customer:\(.n)'}
      - {name: address, system: erp, path: /addresses, once: 'address:\(.n)'}
      - {name: order, system: erp, path: /orders, once: 'order:\(.n)', reference: .id}
  paid:
    source: shop
    types: [paid]
    steps: [{name: pay, system: erp, path: /receipts, once: 'pay:\(.n)', reference: .id}]
  noted: {source: shop, types: [noted], steps: [{name: note, system: erp, path: /notes}]}
`)
	for n, refused := range []string{"/customers", "/addresses", "/orders", "/receipts", "nothing"} {
		refusal := fmt.Sprintf(`"refuse": %q`, refused)
		tell(r, "new", n, 1, refusal)
		r.Settle()
		tell(r, "paid", n, 2, refusal)
	}
	tell(r, "paid", 5, 1, `"refuse": "nothing"`)
	tell(r, "noted", 6, 1, `"refuse": "nothing"`)
	r.Settle()
	var said []string
	for _, item := range slices.Backward(list(r, "")) {
		said = append(said, fmt.Sprint(item.Systems["erp"]))
	}
	Equal(t, "what is said of the orders", strings.Join(said, ""), "{refused }{refused }{refused }{there /orders}{there /orders}{not_sure }{not_due }")
}
