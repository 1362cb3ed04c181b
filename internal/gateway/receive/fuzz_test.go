package receive_test

import (
	"testing"
	"time"
	"unicode/utf8"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/gateway/receive"
)

// FuzzRead holds that an authentic body of any kind is either turned away or
// becomes events that the database and the pages can take.
func FuzzRead(f *testing.F) {
	cfg, err := config.Parse("relevo.yaml", []byte(`{owner: a@example.com, sources: {shop: {provider: hmac, secrets: [{value: s}], sensitive: [.note],
		event: {each: 'if type == "array" then .[] end', entity: 'order:\(.id)', sequence: .n, aliases: [.id], show: {number: .id}}}}}`))
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range [][3]string{
		{"application/json", "", `[{"id": 1e3, "n": "2027-01-01 10:00:00"}, null, {"id": "\u0000", "note": [1]}]`},
		{"text/xml; charset=utf-16", "", "\xff\xfe<\x00a\x00/\x00>\x00"},
		{"text/xml", "", `<!DOCTYPE a [<!ENTITY b "c">]><a xmlns:x="y" x:z="1"><id>1</id><id>&b;</id></a>`},
		{"application/x-www-form-urlencoded; charset=latin1", "", "id=%F1&id=2;n=%"},
		{"", "gzip", string(packed(`{"id": 1}`))},
	} {
		f.Add(seed[0], seed[1], []byte(seed[2]))
	}
	source := cfg.Sources["shop"]
	f.Fuzz(func(t *testing.T, contentType, encoding string, body []byte) {
		draft := receive.Pasted{Body: body, Headers: map[string]string{"Content-Type": contentType, "Content-Encoding": encoding}}
		request, err := receive.Sign(source, "http://relevo", draft, time.Now())
		if err != nil {
			t.Fatal(err)
		}
		reading, rejection := receive.Read(source, request, time.Now())
		if rejection != nil && rejection.Status != 413 {
			t.Fatalf("an authentic request got %d", rejection.Status)
		}
		for _, a := range reading.Arrivals {
			e := a.Event
			shown := mask.ForEvent(source, a.Body).Body(a.Body.ContentType, a.Body.Body)
			if e.Entity == "" || a.Cause == "" && e.Key == "" || a.Cause != "" && e.Reason == nil ||
				!utf8.ValidString(e.Key+e.Entity+e.Type+e.Version+a.Body.ContentType+shown) {
				t.Fatalf("unfit to store: %+v", e)
			}
		}
	})
}
