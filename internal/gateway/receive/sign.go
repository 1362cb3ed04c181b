package receive

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive/provider"
)

// Pasted is an event that a person has written, to be tried or sent.
type Pasted struct {
	Body    []byte
	Type    string            // for a sender that names the type in a header
	Headers map[string]string // to add, or to put in place of the sender's own
}

// Sign makes the request that a source's sender would make of an event, to the
// receiver whose address is base.
func Sign(source *config.Source, base string, pasted Pasted, now time.Time) (Request, error) {
	signed := &provider.Request{
		Method: http.MethodPost, URL: base + "/hooks/" + source.Name, Body: pasted.Body,
		Headers: map[string]string{"content-type": contentTypeOf(pasted.Body)}, Query: map[string]string{},
	}
	if header := source.Provider.AccountHeader; header != "" && source.Account != "" {
		signed.Headers[strings.ToLower(header)] = source.Account
	}
	for name, value := range pasted.Headers {
		signed.Headers[strings.ToLower(name)] = value
	}
	signed.Data = func() (any, error) { return mapping.Decode(signed.Headers["content-type"], signed.Body) }

	vouched := len(source.Secrets) > 0 && source.Provider.Sign == nil
	if len(source.Secrets) > 0 && !vouched {
		live := slices.IndexFunc(source.Secrets, func(s config.Secret) bool { return s.Live(now) })
		if live < 0 {
			return Request{}, errors.New("every secret of " + source.Name + " has expired")
		}
		if err := source.Provider.Sign(signed, source.Secrets[live].Value, source.Signature, pasted.Type, now); err != nil {
			return Request{}, err
		}
	}
	request := Request{
		Source: source.Name, Method: signed.Method, URL: signed.URL, Headers: signed.Headers, Query: signed.Query, Body: signed.Body,
		Correlation: uuid.NewString(), Vouched: vouched,
	}
	if len(source.AllowIPs) > 0 {
		request.Address = source.AllowIPs[0].Addr()
	}
	return request, nil
}

func contentTypeOf(body []byte) string {
	const form = "application/x-www-form-urlencoded"
	switch text, _ := mapping.Read(form, body); text.Format {
	case mapping.Markup:
		return "text/xml"
	case mapping.Form:
		if strings.Contains(string(text.Text), "=") {
			return form
		}
	case mapping.JSON:
	}
	return "application/json"
}
