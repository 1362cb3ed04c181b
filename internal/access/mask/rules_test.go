package mask

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"relevo/internal/config/mapping"
	"relevo/models"
)

func forJSON(body string) *Masker { return ForEvent(nil, models.EventBody{Body: []byte(body)}) }

const spanishOrder = `{"id": 28013, "number": "A-1001", "total": "612.34", "status": "paid", "nombre": "Rosa Muñoz-Etxeberria de la Peña",
	"email": "rosi77@example.com", "telf": "+34 685 96 58 46", "dni": "12345678Z", "dob": "1985-03-12",
	"envio": {"via": "Calle Mayor del Olivar 12, 3º B", "cp": "28013", "poblacion": "San Sebastián", "metodo": "express", "attn": "Jürgen Price"},
	"customer_note": "Please leave the order with my neighbour Fermín, it is not valid to call 911222333 about order 28013",
	"lines": [{"sku": "ROSA-12", "name": "Aceite del Olivar", "quantity": 12}]}`

func TestAnErrorLosesWhatItQuotesAndKeepsItsOwnWords(t *testing.T) {
	t.Parallel()
	m := forJSON(spanishOrder)
	for text, want := range map[string]string{
		"customer Etxeberria is blocked":                 "customer •••• is blocked",
		"MUNOZ, ROSA has no credit":                      "•••• has no credit",
		"el cliente muñoz no existe":                     "el cliente •••• no existe",
		"Mun\u0303oz not found":                          "•••• not found",
		`no Mu\u00f1oz, Mu&ntilde;oz or Mu%C3%B1oz`:      "no •••• or ••••",
		"Sra. de la Pena owes 612.34":                    "Sra. •••• owes 612.34",
		"value 'Etxeberr' would be truncated":            "value '••••' would be truncated",
		"unknown street: calle mayor":                    "unknown street: ••••",
		"we do not deliver to Olivar 12":                 "we do not deliver to ••••",
		"no route to SAN SEBASTIAN":                      "no route to ••••",
		"Juergen is unknown, and so is Mr Price":         "•••• is unknown, and so is Mr ••••",
		"685965846 is taken":                             "•••• is taken",
		"0034685965846 is taken":                         "•••• is taken",
		"order 1001: (685) 965-846 is taken":             "order 1001: •••• is taken",
		"order 1001 685.96.58.46":                        "order 1001 ••••",
		"NIF 12.345.678-Z, born 12/03/1985":              "NIF ••••-Z, born ••••",
		"user rosi77 exists":                             "user •••• exists",
		"cannot print 'with my neighbour Fermín, it'":    "cannot print '••••'",
		"Rosa Muñoz (rosi77@example.com) is blocked":     "•••• (••••) is blocked",
		"(Rosa) Muñoz, Olivar 12 (685965846) is blocked": "(••••) •••• is blocked",
		"user REtxeberria, or etxeberriaR2, exists":      "user ••••, or ••••, exists",
		"no user RMunoz, RosaMunoz or munoz77":           "no user •••• or ••••",
		"Fermín at 911 222 333":                          "•••• at ••••",

		"order 28013 (A-1001) is not valid: 612.34 is over the price limit": "",
		"Price of item ROSA-12 is missing; 12 units of Aceite del Olivar":   "",
		"el importe es mayor que el de la factura 3":                        "",
		"Please try again: the order is locked, express is closed":          "",
		"the prosaic Rosario is priceless":                                  "",
		"ids 685965999, 5843219876543 and 612-999-678":                      "",
	} {
		if want == "" {
			want = text
		}
		if got := m.Text(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAComplaintAboutAFieldIsNotItsValue(t *testing.T) {
	t.Parallel()
	for _, answer := range []string{
		`{"errors": {"email": ["has already been taken"], "customer": ["can't be blank"], "address": {"zip": "is not valid"}}}`,
		`{"phone": ["Enter a valid phone number."]}`,
		`{"error": {"name": "ValidationError", "message": "ValidationError: no stock"}}`,
		`{"data": {"customerCreate": {"userErrors": [{"field": ["phone"], "message": "Phone has an odd length"}]}}}`,
		`{"CreateContactResponse": {"Result": "Failure", "Message": "Duplicate contact"}}`,
	} {
		if shown := forJSON(spanishOrder).Body("", []byte(answer)); strings.Contains(shown, Hidden) {
			t.Errorf("its words are hidden: %s", shown)
		}
	}
}

func TestWhatIsPersonalByItsNamePlaceOrShape(t *testing.T) {
	t.Parallel()
	hides := func(member string) bool {
		return strings.Contains(string(mapping.Encode(forJSON("{"+member+"}").Event())), Hidden)
	}
	for name := range strings.FieldsSeq(`telf telefone Teléfono2 whatsapp wa_id cp CEP nom cognoms endereço adreça vorname straße cedula rut
		curp dob fecha_nac customer_note note observaciones giftMessage cliente_apodo billing_sukunimi`) {
		if !hides(fmt.Sprintf(`%q: "Xyzzy"`, name)) {
			t.Errorf("%s is shown", name)
		}
	}
	for _, member := range []string{
		`"client": {"sukunimi": "Virtanen"}`, `"destinatari": {"dades": {"porta": "Baixos esquerra"}}`, `"contacts": [{"kind": "cell", "number": 612345678}]`,
		`"payer": {"identification": {"type": "DNI", "number": "1234"}}`, `"shipTo": {"line1": "Rue Haute"}`, `"customer": {"x": "B12345674"}`,
		`"meta": [{"key": "_billing_apodo", "value": "Pepe"}]`,
		`"x": "612 34 56 78"`, `"x": "(415) 555-2671"`, `"x": "tel: 612345678"`, `"x": "12.345.678-5"`, `"x": "GOMC850312HDFRRR09"`,
		`"x": "C/ Alcalá, 45"`, `"x": "221 Baker Street"`, `"x": "Hauptstraße 5"`,
	} {
		if !hides(member) {
			t.Errorf("%s is shown", member)
		}
	}
	for _, member := range []string{
		`"customer": {"id": 70000123, "number": "C00420", "state": "enabled", "total_spent": "1034.50", "created_at": "2027-01-01T10:00:00Z", "vip": true}`,
		`"customer": {"orders": [{"canal": "web shop"}], "currency": "EUR", "optin": "not_subscribed"}`, `"customer": "cus_9a8b7c"`,
		`"shipping": {"method": "Flat rate", "carrier": "Correos", "tracking_number": "PQ1234567890ES", "cost": 5.05}`,
		`"shipping_address_id": 88123, "invoice_address": 12, "customer_id": "gid://shop/7", "billing_reason": "manual", "delivery_date": "2027-01-05"`,
		`"credit_note": {"memo": "damaged"}, "delivery_note": "ALB-12", "name": "INV/2027/0001", "warehouse_name": "North"`,
		`"lines": [{"name": "Mug", "sku": "612-345-678"}], "ref": "612345678", "amount": "612 345,00"`,
	} {
		if hides(member) {
			t.Errorf("something is hidden in %s", mapping.Encode(forJSON("{"+member+"}").Event()))
		}
	}
}

func TestThePersonalPartsOfANameAreFound(t *testing.T) {
	t.Parallel()
	data, _ := mapping.DecodeJSON([]byte(spanishOrder))
	for name, want := range map[string]string{
		"customer:+34 685 96 58 46": "customer:••••", "customer:34685965846": "customer:••••", "685965846-7": "••••-7",
		"customer:munoz_rosa:3": "customer:••••:3", "lead:12345678z": "lead:••••",
		"order:28013": "order:28013", "order:685965999": "order:685965999", "product:ROSA-12": "product:ROSA-12",
	} {
		if got := Name(name, PersonalParts(nil, &models.Event{Entity: name}, models.EventBody{}, data)...); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestMaskingIsLinear(t *testing.T) {
	t.Parallel()
	var body strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&body, `"name%d": "Ana Ana %d Muñoz", "x%[1]d": "Ana Ana Ana %[1]d 1 2 3", `, i, 600_000_000+i)
	}
	began := time.Now()
	m := forJSON(`{` + body.String() + `"phone": "` + strings.Repeat("1 ", 50_000) + `"}`)
	m.Text(strings.Repeat("Ana 1 &%\\ ", 20_000) + strings.Repeat("0 ", 50_000))
	if took := time.Since(began); took > 20*time.Second { // about one; anything quadratic takes minutes
		t.Errorf("it took %s", took)
	}
}
