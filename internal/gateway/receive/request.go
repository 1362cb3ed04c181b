package receive

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive/provider"
	"relevo/models"
)

const (
	// MaxBatch is the most events that one request may hold.
	MaxBatch = 1000
	// maxOpenNotice bounds what a sender who has proved nothing can have stored.
	maxOpenNotice = 16 << 10
)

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
}

// Reading is what an authentic request holds.
type Reading struct {
	Greeting *provider.Reply // set for a ping or a handshake, which holds no event
	Arrivals []*Arrival
	secret   string
}

var errTooLarge = errors.New("too large once unpacked")

// content is a body unpacked and decoded.
type content struct {
	contentType string
	bytes       []byte
	data        any
}

// Read verifies a request and identifies its events. It stores nothing.
func Read(source *config.Source, request Request, now time.Time) (reading Reading, rejection *Rejection) {
	if rejection = checkAddress(source, request.Address); rejection != nil {
		return reading, rejection
	}
	if limit := bodyLimit(source); len(request.Body) > limit {
		return reading, TooLarge(limit)
	}
	decode := sync.OnceValues(func() (content, error) { return unpack(request, bodyLimit(source)) })
	signed := &provider.Request{
		Method: request.Method, URL: request.URL, Headers: request.Headers, Query: request.Query, Body: request.Body,
		Data: func() (any, error) {
			body, err := decode()
			return body.data, err
		},
	}
	if reading.Greeting = greet(source, signed, now); reading.Greeting != nil {
		return reading, nil
	}
	if request.Method != http.MethodPost {
		return reading, &Rejection{http.StatusMethodNotAllowed, models.Because(models.MethodRefused)}
	}
	if reading.secret, rejection = verify(source, signed, now); rejection != nil {
		return reading, rejection
	}
	if handshake := source.Provider.Handshake; handshake != nil {
		if reading.Greeting = handshake(signed, reading.secret); reading.Greeting != nil {
			return reading, nil
		}
	}

	body, err := decode()
	if errors.Is(err, errTooLarge) {
		return reading, TooLarge(bodyLimit(source))
	}
	if err == nil {
		body, err = unwrap(source.Provider, signed, body)
	}
	reading.Arrivals, rejection = split(source, request, body, err)
	return reading, rejection
}

// isOpen reports whether anyone at all can post to a source, which then takes only notices.
func isOpen(source *config.Source) bool { return len(source.Secrets) == 0 && len(source.AllowIPs) == 0 }

func bodyLimit(source *config.Source) int {
	if isOpen(source) {
		return min(source.MaxBody, maxOpenNotice)
	}
	return source.MaxBody
}

func unpack(request Request, limit int) (content, error) {
	body := content{contentType: request.Headers["content-type"], bytes: request.Body}
	switch encoding := strings.ToLower(strings.TrimSpace(request.Headers["content-encoding"])); encoding {
	case "", "identity":
	case "gzip", "x-gzip":
		unpacked, err := gunzip(request.Body, limit)
		if err != nil {
			return body, err
		}
		body.bytes = unpacked
	default:
		return body, fmt.Errorf("its Content-Encoding is %.20q, and only gzip is understood", encoding)
	}

	err := body.decode()
	return body, err
}

// decode fills in the data. With text in an unknown charset it gives an error too, and the data only serves to name the event.
func (body *content) decode() error {
	text, err := mapping.Read(body.contentType, body.bytes)
	if err != nil {
		return err
	}
	if body.data, err = text.Decode(); err != nil {
		return err
	}
	if body.data == nil {
		return errors.New("it is empty")
	}
	// A step may pass the body on as it came, so JSON that was labelled as a form gets its true label.
	if mediaType, params, _ := mime.ParseMediaType(body.contentType); text.Format == mapping.JSON && !strings.Contains(mediaType, "json") {
		body.contentType = mime.FormatMediaType("application/json", params)
	}
	return text.CheckCharset()
}

func gunzip(packed []byte, limit int) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	unpacked, err := io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	if len(unpacked) > limit {
		return nil, errTooLarge
	}
	return unpacked, err
}

func asContent(data any) content { return content{"application/json", mapping.Encode(data), data} }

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
func split(source *config.Source, request Request, body content, unreadable error) ([]*Arrival, *Rejection) {
	shared := models.EventBody{Headers: withoutCredentials(source, request.Headers), Query: withoutCredentials(source, request.Query)}
	vars := varsOf(shared)
	var why *models.Reason
	items := []content{body}
	if unreadable != nil {
		why = models.Because(models.BodyUnreadable, "detail", unreadable.Error())
	} else {
		items, why = itemsOf(source.Envelope.Each, body, vars)
	}
	if len(items) > MaxBatch {
		return nil, &Rejection{http.StatusRequestEntityTooLarge, models.Because(models.BatchTooLong, "limit", strconv.Itoa(MaxBatch))}
	}

	arrivals := make([]*Arrival, len(items))
	for i, item := range items {
		if rejection := checkAccount(source, item.data, vars); rejection != nil {
			return nil, rejection
		}
		a := newArrival(source, shared, item, request.Correlation)
		if a.identify(why); a.Cause != "" && isOpen(source) {
			return nil, &Rejection{http.StatusBadRequest, a.Event.Reason} // a stranger gets to make no dead letter
		}
		arrivals[i] = a
	}
	return arrivals, nil
}

// itemsOf keeps a body that is not a batch as it came.
func itemsOf(each *mapping.Expr, body content, vars mapping.Vars) ([]content, *models.Reason) {
	if each == nil {
		return []content{body}, nil
	}
	values, why := each.All(body.data, vars)
	if why != nil || len(values) == 1 && reflect.DeepEqual(values[0], body.data) {
		return []content{body}, why
	}
	items := make([]content, min(len(values), MaxBatch+1))
	for i := range items {
		items[i] = asContent(values[i])
	}
	return items, nil
}

var (
	credentialParts = strings.Fields("authorization cookie signature hmac token secret passw apikey api-key api_key")
	transportOnly   = []string{"host", "connection", "content-length", "content-encoding", "transfer-encoding", "accept", "accept-encoding", "expect"}
)

func withoutCredentials(source *config.Source, values map[string]string) map[string]string {
	kept := models.CleanAll(values)
	maps.DeleteFunc(kept, func(name, _ string) bool {
		lower := strings.ToLower(name)
		return slices.Contains(transportOnly, name) || slices.Contains(source.Provider.Credentials, name) ||
			strings.EqualFold(name, source.Signature.Header) || slices.ContainsFunc(credentialParts, func(part string) bool { return strings.Contains(lower, part) })
	})
	return kept
}
