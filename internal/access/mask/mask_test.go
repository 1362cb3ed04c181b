package mask

import (
	"strings"
	"testing"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

const order = `{"id": 4111111111111112, "name": "#1001", "total": "34.50", "gift": "LEAK-chosen", "contact": "LEAK-contact",
	"customer": {"id": 7, "firstName": "Leakana", "last_name": "de la Leak", "vat": "ESB12345674"},
	"shipping_address": {"line": "Calle Leak 12", "country": "España"},
	"line_items": [{"name": "Aceite de oliva", "vat": 21}], "meta": [{"key": "_billing_nif", "value": "LEAK-pair"}],
	"extra": "Write to leak@example.com or +34 600 123 456; pay to ES91 2100 0418 4502 0005 1332 or 4111 1111 1111 1111; I am 12345678Z"}`

func masker(t *testing.T) *Masker {
	t.Helper()
	cfg, err := config.Parse("relevo.yaml", []byte(`{owner: a@example.com, sources: {s: {provider: hmac, secrets: [{value: x}], sensitive: [.gift, .absent.x]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	return ForEvent(cfg.Sources["s"], models.EventBody{Body: []byte(order)})
}

func check(t *testing.T, shown string, kept ...string) {
	t.Helper()
	for _, private := range []string{"leak", "b1234", "600 123", "0418", "1111 1111", "5678z"} {
		if strings.Contains(strings.ToLower(shown), private) {
			t.Errorf("%q shows in %s", private, shown)
		}
	}
	for _, text := range kept {
		if !strings.Contains(shown, text) {
			t.Errorf("%q is gone from %s", text, shown)
		}
	}
}

func TestAnEventKeepsOnlyItsBusinessFacts(t *testing.T) {
	t.Parallel()
	check(t, string(mapping.Encode(masker(t).Event())), "4111111111111112", "#1001", "34.50", "España", "Aceite de oliva", `"vat":21`, "Write to ••••")
}

func TestAPrivateValueIsKnownUnderAnyName(t *testing.T) {
	t.Parallel()
	m := masker(t)
	check(t, m.Text("LEAKANA DE LA LEAK (calle leak, 12) owes 34.50"), "owes 34.50")
	check(t, m.Body("", []byte(`{"x": "Leakana", "y": ["LEAK-chosen"], "password": "leak2", "ref": 1001}`)), "1001")
	check(t, m.Body("text/xml", []byte(`<s:a xmlns:s="urn:s" b="Leakana"><c>Leakana</c><c>ok</c><Email>leak3</Email><!-- leak --></s:a>`)), "<s:a", "<c>ok</c>")
	check(t, m.Body("", []byte(`{"total": 3, "phone": "leak4", "email": "lea`+`k5`)), `"total": 3`)
	check(t, m.Target("/customers/Leakana?email=leak%40example.com&api_key=leak6&ref=1001"), "/customers/", "ref=1001")
	check(t, m.Headers(map[string]string{"x-auth-token": "leak7"})["x-auth-token"])
	check(t, m.Headers(map[string]string{"user-agent": "Shop-Hook"})["user-agent"], "Shop-Hook")
	check(t, m.Reason(models.Because(models.SystemRefused, "status", "422", "detail", "Leakana is blocked")).Error(), "is blocked", "422")
}

func TestPeopleAndAddressesInOtherShapes(t *testing.T) {
	t.Parallel()
	m := masker(t)
	check(t, m.Body("", []byte(`{"customer": "Leak One", "cliente": "C-17", "partner_id": [7, "Leak Two"], "shipping": {"line1": "Leak 3", "method": "express"},
		"buyer": {"name": "Leak Four", "quantity": 2}, "phone": "+34 612 345 678"}`)), "C-17", "7", "express")
	check(t, m.Text("612345678 is taken"), "•••• is taken")
	check(t, m.Body("", []byte(`{"phone": leak5, "total": 3}`)), `"total": 3`)
}
