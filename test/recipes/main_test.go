package recipes

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"relevo/examples"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type record = map[string]any

// world is a recipe, and all that its stand-ins hold.
type world struct {
	*Rig
	recipe examples.Recipe
	mu     sync.Mutex
	held   map[string][]record // by kind
}

func newWorld(t *testing.T, name string) *world {
	t.Helper()
	w := &world{Rig: New(t), held: map[string][]record{}}
	var err error
	w.recipe, err = examples.Read(name)
	w.Must(err)
	for _, variable := range w.recipe.Variables() {
		w.Env[variable] = "some-" + strings.ToLower(variable)
	}
	w.Env["OWNER_EMAIL"], w.Env["FIRST_DAY"] = "ops@example.com", time.Now().AddDate(0, 0, -7).Format(time.DateOnly)
	return w
}

// standIn starts a system that takes one call at a time.
func (w *world) standIn(variable string, answer func(Call) Reply) *System {
	return w.System(variable, func(c Call) Reply {
		w.mu.Lock()
		defer w.mu.Unlock()
		return answer(c)
	})
}

// start runs the recipe with shorter waits and no schedule, and with pairs of old and new text.
func (w *world) start(changes ...string) {
	w.T.Helper()
	text := strings.NewReplacer(changes...).Replace(w.recipe.Config)
	text = regexp.MustCompile(`(?m)^    (settle|rate): .*\n`).ReplaceAllString(text, "")
	text = regexp.MustCompile(`(?m)^    url: `).ReplaceAllString(text, "    retry: {first: 20ms}\n$0")
	w.Start(regexp.MustCompile(`schedule: "@\w+"`).ReplaceAllString(text, "grace: 0s"))
	w.Await("the first passes", func() bool { return w.Count("passes WHERE state = 'done'") == len(w.Node.Config().Polled()) })
}

// sample is the recipe's own, dated now, and with the fields of some JSON in place of its own.
func (w *world) sample(changes string) record {
	at := slices.IndexFunc(w.recipe.Files, func(f examples.File) bool { return f.Name == "sample-event.json" })
	today := time.Now().UTC().Add(-3 * time.Hour).Format(time.DateOnly)
	event := parse(regexp.MustCompile(`20\d\d-01-15([T ])1\d`).ReplaceAllString(w.recipe.Files[at].Text, today+"${1}00"))
	merge(event, parse(changes))
	return event
}

func merge(into, changes record) {
	for name, value := range changes {
		own, isObject := into[name].(record)
		if changed, isAlso := value.(record); isObject && isAlso {
			merge(own, changed)
		} else {
			into[name] = value
		}
	}
}

func parse(text string) record {
	data, _ := mapping.DecodeJSON([]byte(text)) // what is not JSON fails the test's own check
	object, _ := data.(record)
	return object
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // the tests' own values
	return string(text)
}

func text(value any, path ...string) string { return mapping.TextOf(mapping.At(value, path...)) }

func number(value any, path ...string) float64 {
	n, _ := strconv.ParseFloat(text(value, path...), 64) // none is zero
	return n
}

func list(value any, path ...string) []any {
	items, _ := mapping.At(value, path...).([]any)
	return items
}

// add and where are for stand-ins, and for the inside of change.
func (w *world) add(kind string, r record) record {
	if r["id"] == nil {
		r["id"] = 100 + len(w.held[kind])
	}
	w.held[kind] = append(w.held[kind], r)
	return r
}

// where gives the records that have each pair of a field and its text. An empty text is no condition.
func (w *world) where(kind string, pairs ...string) []record {
	return slices.DeleteFunc(append([]record{}, w.held[kind]...), func(r record) bool {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i+1] != "" && text(r, pairs[i]) != pairs[i+1] {
				return true
			}
		}
		return false
	})
}

// change is what staff or customers do in the systems.
func (w *world) change(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

// put adds a record, or replaces the one with its id.
func (w *world) put(kind string, r record) {
	w.change(func() {
		w.held[kind] = slices.DeleteFunc(w.held[kind], func(old record) bool { return text(old, "id") == text(r, "id") })
		w.add(kind, maps.Clone(r))
	})
}

// holds checks some fields of all the records of a kind.
func (w *world) holds(kind, fields, want string) {
	w.T.Helper()
	var rows []string
	w.change(func() {
		for _, r := range w.held[kind] {
			var cells []string
			for field := range strings.FieldsSeq(fields) {
				cells = append(cells, text(r, strings.Split(field, ".")...))
			}
			rows = append(rows, strings.Join(cells, "|"))
		}
	})
	slices.Sort(rows)
	Equal(w.T, kind, strings.Join(rows, "; "), want)
}

func (w *world) hook(source, eventType string, body record) string {
	w.T.Helper()
	return w.Outcome(w.Deliver(w.Sign(w.Node, source, receive.Pasted{Type: eventType, Body: []byte(asJSON(body))})), 200, "accepted")
}

func (w *world) poll(source string) {
	w.T.Helper()
	Equal(w.T, "asking for a pass", w.API(models.Manager, "POST /sources/"+source+"/polls", "").Status/100, 2)
	w.Await("the pass", func() bool { return w.Count("passes WHERE state = 'running'") == 0 })
	Equal(w.T, "passes that failed", w.Count("passes WHERE state <> 'done'"), 0)
	w.Settle()
}

// addRow adds one that a dead letter waits for, and sees that letter through.
func (w *world) addRow(table, key, cells string) {
	w.T.Helper()
	w.Await("a letter that waits for "+key, func() bool { return w.Count("dead_letters WHERE state = 'open' AND cause = ?", models.RowMissing) == 1 })
	Equal(w.T, "adding a row", w.API(models.Manager, "PUT /tables/"+table+"/rows/"+key, cells).Status/100, 2)
	w.Await("that letter to go on", func() bool { return w.Count("dead_letters WHERE state = 'open' AND cause = ?", models.RowMissing) == 0 })
	w.Settle()
}

// repairs runs a reconciliation, checks what it finds, and approves that.
func (w *world) repairs(name, want string) {
	w.T.Helper()
	Equal(w.T, "starting a run", w.API(models.Support, "POST /reconciliations/"+name+"/runs", "").Status, 202)
	w.Await("the run", func() bool { return w.Count("runs WHERE state = 'running'") == 0 })
	if w.Count("runs WHERE state <> 'complete'") > 0 {
		w.T.Fatal(w.API(models.Support, "GET /runs/1", "").Body)
	}
	var pending []models.Correction
	w.Must(w.DB.Where("state = 'pending'").Order("key").Find(&pending).Error)
	var found []string
	for _, c := range pending {
		found = append(found, string(c.Kind)+" "+c.Key)
	}
	Equal(w.T, "what the run found", strings.Join(found, ", "), want)
	for _, c := range pending {
		Equal(w.T, "approving", w.API(models.Manager, fmt.Sprintf("POST /corrections/%d/approve", c.ID), `{"reason": "checked"}`).Status, 200)
	}
	w.Await("the corrections", func() bool { return w.Count("corrections WHERE state = 'approved'") == 0 })
	Equal(w.T, "corrections applied", w.Count("corrections WHERE state = 'applied'"), len(pending))
}

func (w *world) hasReached(entity, milestone string) {
	w.T.Helper()
	Contains(w.T, "those that are "+milestone, w.API(models.Support, "GET /entities?milestone="+milestone, "").Body, `"`+entity+`"`)
}

func reply(value any) Reply { return JSON(asJSON(value)) }

// one answers with the only record, as wrap has it, or with the system's own 404.
func one(records []record, wrap string) Reply {
	switch {
	case len(records) == 0:
		return Reply{Status: 404, Body: `{"message": "Not found"}`}
	case wrap == "":
		return reply(records[0])
	}
	return reply(record{wrap: records[0]})
}
