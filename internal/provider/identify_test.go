package provider_test

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"relevo/internal/config"
	"relevo/internal/mapping"
	"relevo/internal/provider"
	"relevo/models"
)

// identity is what a source's compiled rules make of one event.
type identity struct {
	key, fingerprint string
	eventType        string
	entity           string
	at               string
	aliases, links   string
	search           string
	show             string // number|customer|amount|currency
	account, live    string
}

// identify verifies a request and reads its events.
func identify(t *testing.T, source *config.Source, r *provider.Request) (events []identity) {
	t.Helper()
	if len(source.Secrets) > 0 {
		wantReason(t, "verifying", verify(source, r))
	}
	data, err := r.Data()
	if err != nil {
		t.Fatal(err)
	}
	if unwrap := source.Provider.Unwrap; unwrap != nil {
		if inner, err := unwrap(r, data); err != nil {
			t.Fatal(err)
		} else if inner != nil {
			data = inner
		}
	}
	vars := mapping.Vars{"$headers": mapping.Object(r.Headers), "$query": mapping.Object(r.Query)}
	for _, item := range split(t, source.Envelope.Each, data, vars) {
		event := read(t, source, item, vars)
		event.account, event.live = text(t, source.Envelope.Account, item, vars), text(t, source.Envelope.Live, item, vars)
		events = append(events, event)
	}
	return events
}

func identifyOne(t *testing.T, source *config.Source, r *provider.Request) identity {
	t.Helper()
	events := identify(t, source, r)
	if len(events) != 1 {
		t.Fatalf("got %d events, want 1", len(events))
	}
	return events[0]
}

func split(t *testing.T, each *mapping.Expr, data any, vars mapping.Vars) []any {
	t.Helper()
	if each == nil {
		return []any{data}
	}
	items, why := each.All(data, vars)
	wantReason(t, "splitting", why)
	return items
}

func read(t *testing.T, source *config.Source, item any, vars mapping.Vars) identity {
	t.Helper()
	rules := source.Event
	texts := func(exprs ...*mapping.Expr) (texts []string) {
		for _, expr := range exprs {
			texts = append(texts, text(t, expr, item, vars))
		}
		return texts
	}
	names := func(templates ...*mapping.Template) (names []string) {
		for _, template := range templates {
			if template != nil {
				name, why := template.Key(item, vars)
				if !why.Has(models.ValueMissing) {
					wantReason(t, template.Source, why)
				}
				names = append(names, name)
			}
		}
		return names
	}
	list := func(texts []string) string {
		return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
	}

	event := identity{
		key: text(t, rules.ID, item, vars), eventType: text(t, rules.Type, item, vars),
		entity: list(names(rules.Entity)), links: list(names(rules.Links...)),
		aliases: list(texts(rules.Aliases...)), search: list(texts(rules.Search...)),
		show: strings.TrimRight(strings.Join(texts(rules.Show["number"], rules.Show["customer"], rules.Show["amount"], rules.Show["currency"]), "|"), "|"),
	}
	// A zone far from UTC shows up a time that is read as local.
	if at, ok := mapping.TimeOf(text(t, rules.OccurredAt, item, vars), time.FixedZone("", 9*60*60)); ok {
		event.at = fmt.Sprint(at.Sub(noon).Round(time.Second))
	}
	if rules.Ignore != nil {
		var why *models.Reason
		item, why = rules.Ignore.One(item, vars)
		wantReason(t, "ignoring", why)
	}
	event.fingerprint = hex.EncodeToString(mapping.Fingerprint(item))
	return event
}

func text(t *testing.T, expr *mapping.Expr, item any, vars mapping.Vars) string {
	t.Helper()
	text, why := expr.Text(item, vars)
	wantReason(t, "reading", why)
	return text
}

// wantIdentity compares the key only if want has one, and never the fingerprint.
func wantIdentity(t *testing.T, got, want identity) {
	t.Helper()
	if want.key == "" && got.key != "" {
		want.key = got.key
	}
	want.fingerprint, got.fingerprint = "", ""
	if got != want || got.key == "" {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}
