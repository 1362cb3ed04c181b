package provider_test

import "testing"

const aCloudEvent = `{"specversion": "1.0", "id": "é+1", "source": "/shop", "type": "order.created",
	"subject": "order \"7\"", "time": "2027-01-15T12:00:00Z", "data": {"id": 7}}`

func TestCloudEvents(t *testing.T) {
	t.Parallel()
	want := identity{key: "/shop é+1", eventType: "order.created", entity: `/shop:order "7"`, at: "0s", aliases: `order "7"`}
	for _, name := range []string{"hmac", "token", "standard"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := sourceOf(t, name, secret)
			wantIdentity(t, identifyOne(t, source, signed(t, source, nil, aCloudEvent, noon)), want)

			batch := "[" + aCloudEvent + "," + edit(t, aCloudEvent, "/shop", "/till") + "," + edit(t, aCloudEvent, "é+1", "") + "]"
			events := identify(t, source, signed(t, source, nil, batch, noon))
			if len(events) != 3 || events[0].key != want.key || events[1].key != "/till é+1" || events[2].key != "" {
				t.Errorf("want one id from two sources, then no key; got %+v", events)
			}

			empty := signed(t, source, headers{"content-type": "application/cloudevents-batch+json"}, "[]", noon)
			if events := identify(t, source, empty); len(events) != 0 {
				t.Errorf("an empty batch gave %+v", events)
			}

			binary := headers{
				"ce-specversion": "1.0", "ce-id": "%C3%A9+1", "ce-source": "/shop", "ce-type": "order.created",
				"ce-subject": `"order \"7\""`, "ce-time": "2027-01-15T12:00:00Z", "webhook-id": "msg_1",
			}
			want := want
			if name == "standard" {
				want.key = "msg_1"
			}
			for _, data := range []string{`{"id": 7}`, `[1, 2]`, `[]`} {
				wantIdentity(t, identifyOne(t, source, signed(t, source, binary, data, noon)), want)
			}
		})
	}
}
