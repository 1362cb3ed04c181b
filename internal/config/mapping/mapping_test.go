package mapping

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"relevo/models"
)

var compiler = Compiler{Defs: "def double: . * 2;", Value: func(name string) (string, error) { return `va"l` + name[2:3], nil }}

func decode(t *testing.T, text string) any {
	t.Helper()
	value, err := Decode("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestExpressions(t *testing.T) {
	t.Parallel()
	input := decode(t, `{"id": 9007199254740993, "total": 34.50, "prices": ["0.10", 0.2], "name": "Ana Muñoz"}`)
	for source, want := range map[string]string{
		`[.id, .total]`:                          `[9007199254740993,34.50]`,
		`.id | double`:                           `18014398509481986`,
		`.prices | money_sum`:                    `0.30`,
		`.total | money_mul(3) | money_sub(0.1)`: `103.40`,
		`.total | money_div(1.21; 2)`:            `28.51`,
		`"1.005" | money_round(2)`:               `1.01`,
		`"7" | money_add("0.50") | tostring`:     `"7.50"`,
		`[1999 | from_minor("eur", "JPY")]`:      `[19.99,1999]`,
		`.total | to_minor("KWD")`:               `34500`,
		`"${A} and $${B}"`:                       `"va\"lA and ${B}"`,
		`env, $ENV | length`:                     "it gave 2 values",
		`.name | money`:                          "money: an amount must be",
		`1 | money_div(0; 2)`:                    "division by zero",
		`"1.005" | to_minor("EUR")`:              "more decimals than its currency",
		`.name | tonumber`:                       "detail=tonumber cannot be applied to expression",
		`.name[0].x`:                             "detail=expected an object but got: string expression",
		`range(1e9)`:                             "more than 100000 values",
	} {
		expr, err := compiler.Expr(source, nil)
		if err != nil {
			t.Fatal(source, err)
		}
		value, why := expr.One(input, nil)
		if got := string(Encode(value)); why == nil && got != want || why != nil && !strings.Contains(why.Error(), want) {
			t.Errorf("%s gave %s, %v; want %s", source, got, why, want)
		}
	}
}

func TestTemplates(t *testing.T) {
	t.Parallel()
	input := decode(t, `{"a": ")", "n": 1.50, "empty": ""}`)
	for source, want := range map[string]string{
		`x\(.a)\("(" + .a + "\(.n)")\d "${A}"`: `x)()1.50\d "va"lA"`,
		`\(.missing)`:                          "value_missing expression=.missing",
		`order:\(.empty)`:                      "value_missing expression=.empty",
	} {
		template, err := compiler.Template(source, nil)
		if err != nil {
			t.Fatal(source, err)
		}
		got, why := template.Key(input, nil)
		if why != nil {
			got = why.Error()
		}
		if got != want {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}

func TestAHoleInXMLStandsOnlyInText(t *testing.T) {
	t.Parallel()
	for _, source := range []string{`<\(.a)/>`, `<a \(.a)="1"/>`, `<a>`, `text`, `<a each="("/>`} {
		if _, err := compiler.XML(source, nil); err == nil {
			t.Errorf("%s was taken", source)
		}
	}
}

func TestAnyTextComesBackFromXML(t *testing.T) {
	t.Parallel()
	template, err := compiler.XML(`<a b="\(.)"><c each="., .">\(if . < "" then 1 else . end)</c><d><![CDATA[\(.)]]></d></a>`, nil)
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([<>&"'\]\r\n\t ñ\x{E000}0\x{E001}]|]]>|\\\(|\pL)*`).Draw(t, "text")
		rendered, _ := template.Render(text, nil, func(_ string, text *Template, input any) ([]Piece, *models.Reason) { return text.Pieces(input, nil) })
		var doc struct {
			B string   `xml:"b,attr"`
			C []string `xml:"c"`
			D string   `xml:"d"`
		}
		if err := xml.Unmarshal([]byte(rendered), &doc); err != nil || doc.B+strings.Join(doc.C, "")+doc.D != strings.Repeat(text, 4) {
			t.Fatalf("%s: %v", rendered, err)
		}
	})
}

func TestXMLAsJSON(t *testing.T) {
	t.Parallel()
	got := Encode(decode(t, `<o:order xmlns:o="urn:o" xmlns:i="http://www.w3.org/2001/XMLSchema-instance" id="007">
		<o:line>a</o:line><o:line unit="kg">b</o:line><note i:nil="true"/><total i:type="decimal"> 1.50 </total></o:order>`))
	if want := `{"order":{"@id":"007","line":["a",{"#text":"b","@unit":"kg"}],"note":null,"total":"1.50"}}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFingerprintTellsMeaningFromSpelling(t *testing.T) {
	t.Parallel()
	for pair, same := range map[[2]string]bool{
		{`{"a": 1.50, "b": "\u00f1"}`, `{"b":"ñ","a":15e-1}`}: true,
		{`[1]`, `["1"]`}:                         false,
		{`["a", "b"]`, `["ab"]`}:                 false,
		{`[1, 2]`, `[12]`}:                       false,
		{`{"a": null}`, `{}`}:                    false,
		{`9007199254740993`, `9007199254740992`}: false,
	} {
		if bytes.Equal(Fingerprint(decode(t, pair[0])), Fingerprint(decode(t, pair[1]))) != same {
			t.Errorf("%s and %s: same = %v", pair[0], pair[1], !same)
		}
	}
}

func TestTimesAsSendersWriteThem(t *testing.T) {
	t.Parallel()
	madrid := time.FixedZone("", 3600)
	for _, text := range []string{
		"2027-01-15T12:00:00Z", "2027-01-15T13:00:00.000+01:00", "2027-01-15T13:00:00+0100", "2027-01-15 13:00:00", "2027-01-15 13:00",
		"Fri, 15 Jan 2027 12:00:00 GMT", "1800014400", "1800014400000",
	} {
		if at, ok := TimeOf(text, madrid); !ok || at.Unix() != 1800014400 {
			t.Errorf("%s gave %v, %v", text, at, ok)
		}
	}
	for _, text := range []string{"", "01/02/2027", "-1", "1e30"} {
		if at, ok := TimeOf(text, madrid); ok {
			t.Errorf("%s gave %v", text, at)
		}
	}
}

func TestSchemaNamesTheFieldAndWhatCame(t *testing.T) {
	t.Parallel()
	schema, err := NewSchema(decode(t, `{"properties": {"lines": {"items": {"required": ["sku"], "additionalProperties": false,
		"properties": {"sku": {"type": "string"}, "n": {"minimum": 1}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]*models.Reason{
		`{"lines": [{"sku": "a"}, {}]}`:     models.Because(models.SchemaMissing, "field", ".lines[1].sku"),
		`{"lines": [{"sku": 1}]}`:           models.Because(models.SchemaType, "field", ".lines[0].sku", "expected", "string", "got", "number"),
		`{"lines": [{"sku": "a", "n": 0}]}`: models.Because(models.SchemaValue, "field", ".lines[0].n", "expected", "minimum 1", "got", "0"),
		`{"lines": [{"sku": "a", "x": 0}]}`: models.Because(models.SchemaExtra, "field", ".lines[0].x"),
	} {
		if got := schema.Check(decode(t, text)); got == nil || got.Error() != want.Error() {
			t.Errorf("%s gave %v, want %v", text, got, want)
		}
	}
	if _, err := NewSchema(decode(t, `{"$ref": "file:///etc/hostname"}`)); err == nil {
		t.Error("a schema may refer to a file")
	}
}
