package mapping

import (
	"encoding/hex"
	"fmt"
	"net/url"
	"runtime"
	"strings"
	"testing"
)

// It is not parallel, since it weighs the whole heap.
func TestDecodedSizeCoversWhatDecodingKeeps(t *testing.T) {
	const items = 20_000
	list := func(item string) string { return "[" + strings.Repeat(item+",", items) + "0]" }
	var wide strings.Builder
	for i := range items {
		fmt.Fprintf(&wide, `"k%d":1,`, i)
	}
	for name, body := range map[string]string{
		"lines":          list(`{"sku":"ACE-500","title":"Aceite de oliva","quantity":3,"price":"11.50"}`),
		"small objects":  list(`{"a":1}`),
		"nine members":   list(`{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1}`),
		"empty objects":  list(`{}`),
		"lists":          list(`[[1]]`),
		"one object":     "{" + wide.String() + `"z":1}`,
		"JSON in a text": list(`"{\"a\":[{},{},{},{},{},{},{},{}]}"`),
		"XML":            "<r>" + strings.Repeat(`<l n="1"><s>ACE-500</s></l>`, items) + "</r>",
		"marked JSON":    "\uFEFF" + list(`{"a":1}`),
		"a form":         "payload=" + url.QueryEscape(list(`{"a":1}`)),
	} {
		const form = "application/x-www-form-urlencoded"
		raw, before := []byte(body), liveHeap()
		data, err := Decode(form, raw)
		if payload, wraps := At(data, "payload").(string); wraps {
			data, err = DecodeJSON([]byte(payload))
		}
		kept, estimate := liveHeap()-before, DecodedSize(form, raw)
		if err != nil || estimate < kept || estimate > 5*kept {
			t.Errorf("%s keeps %d bytes, and the estimate is %d (%v)", name, kept, estimate, err)
		}
		runtime.KeepAlive(data)
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools are emptied in two steps
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAnExcerptHasOnlyWhatWasAskedFor(t *testing.T) {
	t.Parallel()
	paths := [][]string{{"items", "id"}, {"items", "amount", "value"}, {"note"}}
	for text, want := range map[string]string{
		`{"x": [{}], "items": [{"id": "a", "y": 1, "amount": {"value": 5, "z": 2}}, {"id": "b"}]}`: `{"items":[{"amount":{"value":5},"id":"a"}]}`,
		`{"note": "` + strings.Repeat("a", 5000) + `", "items": []}`:                               `{"items":[],"note":null}`,
		`{"items": [{"id": 1}`:    `null`,
		strings.Repeat("[", 5000): `null`,
		`<items/>`:                `null`,
	} {
		if got := string(Encode(Excerpt([]byte(text), paths))); got != want {
			t.Errorf("%.80s gives %s", text, got)
		}
	}
}

func TestAFingerprintIsWhatEarlierVersionsStored(t *testing.T) {
	t.Parallel()
	data, _ := DecodeJSON([]byte(`{"n": [0, 0.0, -0.0, 10.0, 100, 34.50, -1.10, 1e3, 0.500], "é": [true, false, null, {}], "a\u0062": "` + strings.Repeat("x", 20_000) + `"}`))
	if got := hex.EncodeToString(Fingerprint([]any{data, 7, 1.5})); got != "dd0c76a6545672ec82b763bbeefa4f3290bf80dd4ba5a41f8c5acacd29c45095" {
		t.Errorf("it is %s", got)
	}
}
