package entity_test

import (
	"net/url"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestSearchTakesWhatACustomerWouldSay(t *testing.T) {
	r := New(t)
	r.System("ERP", numbering)
	r.Start(toERP)
	tell(r, "new", 331, 1, `"number": "#1341", "name": "Sofía Muñoz García", "email": "Sofia.M@example.com", "phone": "+34 685 965 846"`)
	tell(r, "new", 332, 1, `"number": "1342", "name": "Íñigo Etxeberria", "phone": "785965846"`)
	tell(r, "new", 333, 1, `"number": "WEB-20071", "name": "Seán O’Brien-Muñoz", "phone": "+506 8888-1234"`)
	tell(r, "new", 134, 1, `"name": "Søren Straße", "phone": "06 12 34 56 78"`)
	tell(r, "seen", 9, 1, `"kind": "customer", "name": "Talleres 2000 S.L."`)
	r.Settle()
	for want, spellings := range map[string]string{
		"331": "1341|#1341| # 1341 |1.341|1,341|pedido 1341|Pedido nº 1.341|order #1341|n.º1341|PV-331|pv-00331|PV 331|ORDER:331|sofia munoz|MUÑOZ, SOFÍA|" +
			"garcia|sofia.m@EXAMPLE.com|correo sofia.m@example.com|685 96 58 46|0034685965846|+34-685.965.846|(+34) 685965846|tel 685965846",
		"332":         "Etxeberria|inigo|+34 785 96 58 46",
		"333":         "web20071|20071|WEB-200|obrien|O'Brien|88881234|00506 8888 1234",
		"134":         "134|soren strasse|+33 6 12 34 56 78|+33 (0)6 12 34 56 78",
		"customer:9":  "talleres|talleres 2000",
		"331 333":     "muñoz|Munoz",
		"331 332 333": "PV-33",
		"":            "13|1343|sofia etxeberria|m@example.com|sofiam@example.com|sofia.m@|6859658|585965846|Etxeb|%|'|customer:331|" + strings.Repeat("a ", 2000),
	} {
		for typed := range strings.SplitSeq(spellings, "|") {
			if got := names(r, "q="+url.QueryEscape(typed)); got != want {
				t.Errorf("%q finds %q, want %q", typed, got, want)
			}
		}
	}
	Equal(t, "stories for the start of an id", strings.Count(r.API(models.Support, "GET /trace?q=PV-33", "").Body, `"entity"`), 0)
	Equal(t, "words that give a person away", r.Count(`entity_words WHERE word ~* 'sofia|munoz|685965|example'`), 0)
}

func TestAnIDThatIsPersonalIsFoundOnlyWhole(t *testing.T) {
	r := New(t)
	r.Start(strings.Replace(source, `\(.n)`, `\(.phone)`, 1))
	tell(r, "seen", 1, 1, `"kind": "customer", "phone": "+34685965846"`)
	for typed, want := range map[string]int{"685 965 846": 1, "customer:+34685965846": 1, "34685": 0} {
		found := list(r, "q="+url.QueryEscape(typed))
		if len(found) != want || want > 0 && strings.Contains(found[0].Entity, "685") {
			t.Errorf("%q finds %+v", typed, found)
		}
	}
}

func TestAnErasedCustomerIsFoundOnlyByTheOrdersNumber(t *testing.T) {
	r := New(t)
	r.System("ERP", numbering)
	r.Start(toERP)
	r.Ends(tell(r, "new", 1, 1, `"number": "A-100", "total": 5, "paid": true, "name": "Ana Muñoz", "phone": "685965846"`), models.Done)
	Equal(t, "the erasure", r.API(models.Admin, "POST /erasures", `{"entity": "order:1", "reason": "asked for"}`).Status, 200)
	r.Reload(strings.Replace(toERP, "[.email, .phone]", "[.phone]", 1)) // which has the events read again
	Equal(t, "found by name or phone", names(r, "q=munoz")+names(r, "q=685965846"), "")
	kept := list(r, "q=a-100&milestone=booked")
	if len(kept) != 1 || kept[0].Labels["customer"] != "" || kept[0].Labels["amount"] != "5" || kept[0].Systems["erp"].State != models.There {
		t.Errorf("what is kept is %+v", kept)
	}
}

func TestANoticeIsPartOfItsRecordsStory(t *testing.T) {
	r := New(t)
	r.System("MOLLIE", func(c Call) Reply {
		if strings.HasSuffix(c.URL.Path, "tr_2") {
			return Reply{Status: 403, Body: `{"title": "Forbidden"}`}
		}
		return JSON(`{"resource": "payment", "id": "tr_1", "status": "paid"}`)
	})
	r.Start(`
owner: ops@example.com
sources: {shop: {provider: mollie, fetch: {system: mollie, path: '/payments/\(.id)'}}}
systems: {mollie: {url: '${MOLLIE}'}}`)
	r.Post("shop", "id=tr_1")
	r.Post("shop", "id=tr_2")
	r.Settle()
	Equal(t, "the entities", names(r, "")+"; "+names(r, "q=tr_1")+"; "+names(r, "q=tr_2"), "payment:tr_1; payment:tr_1; ")
	story := r.API(models.Support, "GET /trace?q=tr_1", "").Body
	Equal(t, "stories", strings.Count(story, `"timeline"`), 1)
	Contains(t, "the story", story, `"flow":"fetch:shop"`)
	Contains(t, "the story of a notice with no record", r.API(models.Support, "GET /trace?q=tr_2", "").Body, `"dead_letter"`)
}
