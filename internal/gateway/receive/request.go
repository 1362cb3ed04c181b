package receive

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/internal/gateway/receive/budget"
	"relevo/internal/gateway/receive/provider"
	"relevo/models"
)

// maxOpenNotice bounds what a sender who has proved nothing can have stored.
const maxOpenNotice = 16 << 10

// Request is a webhook as it came.
type Request struct {
	Source      string
	Method      string
	URL         string            // whole, as the sender called it
	Headers     map[string]string // by lower-case name
	Query       map[string]string
	Body        []byte
	Address     netip.Addr
	Correlation string
	// Vouched is set for a pasted event that stands in for a sender whose key nobody else has.
	Vouched bool
}

// isTest reports whether a sender is only trying its address. With a body it would mean an event, which a 200 would lose.
func (r *Request) isTest() bool {
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) && len(r.Body) == 0
}

// Reading is what an authentic request holds.
type Reading struct {
	Greeting *provider.Reply // set for a ping or a handshake, which holds no event
	Arrivals []*Arrival
	secret   string
}

// Read verifies a request and identifies its events. It stores nothing.
func Read(source *config.Source, request Request, now time.Time) (Reading, *Rejection) {
	if rejection := checkAddress(source, request.Address); rejection != nil {
		return Reading{}, rejection
	}
	if limit := BodyLimit(source); len(request.Body) > limit {
		return Reading{}, tooLarge(limit)
	}
	return readWithin(nil, source, request, now)
}

// readWithin is Read for a request whose address and length have been checked. It takes its memory from the claim.
func readWithin(claim *budget.Claim, source *config.Source, request Request, now time.Time) (reading Reading, rejection *Rejection) {
	body := &opener{request: &request, limit: BodyLimit(source), claim: claim, signedPaths: source.Provider.SignedPaths, batches: source.Envelope.Each != nil}
	signed := &provider.Request{
		Method: request.Method, URL: request.URL, Headers: request.Headers, Query: request.Query, Body: request.Body, Data: body.data,
	}
	if reading.Greeting = greet(source, signed, now); reading.Greeting != nil {
		return reading, nil
	}
	if request.Method != http.MethodPost && !request.isTest() {
		return reading, &Rejection{http.StatusMethodNotAllowed, models.Because(models.MethodRefused)}
	}
	if reading.secret, rejection = authenticate(source, signed, body, now); rejection != nil {
		return reading, rejection
	}
	if request.isTest() {
		reading.Greeting = &provider.Reply{}
		return reading, nil
	}
	if handshake := source.Provider.Handshake; handshake != nil {
		if reading.Greeting = handshake(signed, reading.secret); reading.Greeting != nil {
			return reading, nil
		}
	}

	whole, err := body.open()
	if rejection = pastLimit(source, err); rejection != nil {
		return reading, rejection
	}
	if err == nil {
		whole, err = unwrap(source.Provider, signed, whole)
	}
	reading.Arrivals, rejection = split(source, body, whole, err)
	return reading, rejection
}

// isOpen reports whether anyone at all can post to a source, which then takes only notices.
func isOpen(source *config.Source) bool {
	return source.TakesWebhooks() && len(source.Secrets) == 0 && len(source.AllowIPs) == 0
}

// BodyLimit is the longest body that a source takes, packed or unpacked.
func BodyLimit(source *config.Source) int {
	if isOpen(source) {
		return min(source.MaxBody, maxOpenNotice)
	}
	return source.MaxBody
}

func unwrap(p *provider.Provider, signed *provider.Request, body content) (content, error) {
	if p.Unwrap == nil {
		return body, nil
	}
	data, err := p.Unwrap(signed, body.data)
	if data == nil || err != nil {
		return body, err
	}
	return asContent(data), nil
}

// split makes an arrival of each item of a body. One that can't be read or split
// is a single invalid one.
func split(source *config.Source, opened *opener, body content, unreadable error) ([]*Arrival, *Rejection) {
	request := opened.request
	shared := models.EventBody{Headers: withoutCredentials(source, request.Headers), Query: withoutCredentials(source, request.Query)}
	vars := varsOf(shared)
	var values []any
	var isBatch bool
	var why *models.Reason
	if unreadable != nil {
		why = models.Because(models.BodyUnreadable, "detail", unreadable.Error())
	} else {
		values, isBatch, why = batchOf(source.Envelope.Each, body, vars)
	}
	items := []content{body}
	if isBatch {
		var err error
		if items, err = opened.encodeBatch(values); err != nil {
			return nil, pastLimit(source, err)
		}
	}

	arrivals := make([]*Arrival, len(items))
	for i, item := range items {
		if rejection := checkAccount(source, item.data, vars); rejection != nil {
			return nil, rejection
		}
		a := newArrivalWith(vars, source, shared, item, request.Correlation)
		if a.identify(why); a.Cause != "" && isOpen(source) {
			return nil, &Rejection{http.StatusBadRequest, a.Event.Reason} // a stranger gets to make no dead letter
		}
		arrivals[i] = a
	}
	return arrivals, nil
}

var (
	credentialParts = strings.Fields("authorization cookie signature hmac token secret passw apikey api-key api_key")
	transportOnly   = []string{"host", "connection", "content-length", "content-encoding", "transfer-encoding", "accept", "accept-encoding", "expect"}
)

func withoutCredentials(source *config.Source, values map[string]string) map[string]string {
	kept := make(map[string]string, len(values))
	for name, value := range values {
		if !slices.Contains(transportOnly, name) && !isCredential(source, name) {
			kept[models.Clean(name)] = models.Clean(value)
		}
	}
	return kept
}

func isCredential(source *config.Source, name string) bool {
	lower := strings.ToLower(name)
	return slices.Contains(source.Provider.Credentials, name) || strings.EqualFold(name, source.Signature.Header) ||
		slices.ContainsFunc(credentialParts, func(part string) bool { return strings.Contains(lower, part) })
}
