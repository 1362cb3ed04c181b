package provider_test

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive"
	"relevo/internal/gateway/receive/provider"
)

// identity is what the receiver makes of one event.
type identity struct {
	key, fingerprint string
	eventType        string
	entity           string // empty if the event stands alone
	at               string // from noon
	aliases, links   string
	search           string
	show             string // number|customer|amount|currency
	account, live    string
}

func receiveAt(source *config.Source, r *provider.Request, now time.Time) (receive.Reading, *receive.Rejection) {
	return receive.Read(source, receive.Request{
		Method: r.Method, URL: r.URL, Headers: r.Headers, Query: r.Query, Body: r.Body, Address: netip.MustParseAddr("203.0.113.7"),
	}, now)
}

func identify(t *testing.T, source *config.Source, r *provider.Request) (events []identity) {
	t.Helper()
	reading, rejection := receiveAt(source, r, noon)
	if rejection != nil {
		t.Fatal(rejection)
	}
	for _, arrival := range reading.Arrivals {
		events = append(events, identityOf(t, arrival))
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

func identityOf(t *testing.T, a *receive.Arrival) identity {
	t.Helper()
	e, source := a.Event, a.Source
	if a.Cause != "" && e.Key != "" {
		t.Errorf("set aside: %v", e.Reason)
	}
	event := identity{
		key: e.Key, eventType: e.Type, aliases: strings.Join(e.Aliases, " "), links: strings.Join(e.Links, " "),
		show: strings.TrimRight(e.Labels["number"]+"|"+e.Labels["customer"]+"|"+e.Labels["amount"]+"|"+e.Labels["currency"], "|"),
	}
	if !strings.HasPrefix(e.Entity, source.Name+":") {
		event.entity = e.Entity
	}
	if e.OccurredAt != nil {
		event.at = e.OccurredAt.Sub(noon).Round(time.Second).String()
	}

	// The receiver keeps the rest to itself.
	vars := mapping.Vars{"$headers": mapping.Object(a.Body.Headers)}
	var searched []string
	for _, expr := range source.Event.Search {
		searched = append(searched, text(t, expr, a.Data, vars))
	}
	event.search = strings.Join(slices.DeleteFunc(searched, func(value string) bool { return value == "" }), " ")
	if source.Fetch == nil {
		event.account, event.live = text(t, source.Envelope.Account, a.Data, vars), text(t, source.Envelope.Live, a.Data, vars)
	}
	event.fingerprint = mapping.TextOf(a.Data)
	if ignore := source.Event.Ignore; ignore != nil {
		event.fingerprint = text(t, ignore, a.Data, vars)
	}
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
	if want.key == "" {
		want.key = got.key
	}
	want.fingerprint, got.fingerprint = "", ""
	if got != want || got.key == "" {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}
