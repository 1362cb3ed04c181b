package config

import (
	"strings"
	"testing"
)

func TestAPollsMistakesAreNamed(t *testing.T) {
	t.Parallel()
	const needed = "system: erp, list: {items: .items}, key: .id"
	for source, want := range map[string]string{
		"{}":                                    "provider: is required: one of adyen",
		"{poll: {system: erp, key: .id}}":       "poll.list: is required",
		"{poll: {" + needed + ", every: 10ms}}": "poll.every: must be 1s at least",
		"{poll: {" + needed + ", every: 1m, schedule: '@daily'}}": "poll.schedule: can't stand beside every",
		"{poll: {" + needed + ", type: order.changed}}":           `goes in both kinds of quotes: '"order.changed"'`,
		"{poll: {" + needed + "}, secrets: [{value: a}]}":         "secrets: is about webhooks",
		"{poll: {" + needed + "}, provider: hmac}":                "secrets: is required",
	} {
		_, err := Parse("relevo.yaml", []byte("owner: a\nsystems: {erp: {url: 'https://erp.example.com'}}\nsources: {orders: "+source+"}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
