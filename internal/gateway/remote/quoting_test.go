package remote

import (
	"context"
	"io"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// sent is the request that a system would get, with its escapes undone, or the code of why it would get none.
func sent(t rapid.TB, s *config.Step, input any) string {
	t.Helper()
	message, why := Build(s.System, &s.Request, input, mapping.Vars{"$body": input}, nil)
	if why != nil {
		return string(why.Code)
	}
	return received(t, s.System, message)
}

func received(t rapid.TB, system *config.System, message Message) string {
	t.Helper()
	request, why := Call{System: system, Message: message}.request(context.Background())
	if why != nil {
		t.Fatal(why)
	}
	target, _ := url.PathUnescape(strings.TrimPrefix(request.URL.RequestURI(), "/api"))
	raw, _ := io.ReadAll(request.Body)
	body, err := mapping.Decode(request.Header.Get("Content-Type"), raw)
	if err != nil {
		t.Fatal(err)
	}
	for object, _ := body.(map[string]any); len(object) == 1; object, _ = body.(map[string]any) {
		for _, only := range object {
			body = only
		}
	}
	return target + mapping.TextOf(body) + request.Header.Get("X-Find")
}

// withQuotes quotes what stands between two ´, since these texts are full of the other quotes.
func withQuotes(keys string) string {
	parts := strings.Split(keys, "´")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = string(mapping.Encode(parts[i]))
	}
	return strings.Join(parts, "")
}

func TestAValueStaysInsideItsQuotes(t *testing.T) {
	t.Parallel()
	const unsafe = string(models.QuoteUnsafe)
	input, _ := mapping.DecodeJSON([]byte(`{"name": "O'Brien' or 1 eq 1", "short": "O'B", "plain": "Ana", "inches": "5\" nail", "slash": "a\\", "id": "1 or 1 eq 1",
		"list": ["a'b", "c"], "filter": "name eq 'Ana'", "packed": "{\"name\": \"O'B\"}", "padded": "\"\"\"\"x' or '1' eq '1 and more"}`))
	for _, c := range [][2]string{
		// A language that is known.
		{`query: {$filter: ´name eq '\(.name)'´}`, `?$filter=name eq 'O''Brien'' or 1 eq 1'`},
		{`query: {$filter: ´contains(a,'x\(.short)') and b eq '\(.inches)\(.slash)'´}`, `?$filter=contains(a,'xO''B') and b eq '5" naila\'`},
		{`query: {filter: ´name eq '\(.short)'´}`, `?filter=name eq 'O''B'`},
		{`query: {$filter: ´\([.list[] | "sku eq '\(.)'"] | join(" or "))´}`, `?$filter=sku eq 'a''b' or sku eq 'c'`},
		{`query: {$filter: ´sku in ('\($body.list | join("','"))')´}`, `?$filter=sku in ('a''b','c')`},
		{`query: {$filter: ´\("name eq '" + (.short | ascii_downcase) + "'")´}`, `?$filter=name eq 'o''b'`},
		{`query: {$filter: ´name eq '\(.packed | fromjson | .name)'´}`, `?$filter=name eq 'O''B'`},
		{`path: ´/Customers('\(.short)')/Lines(No=1,Sku='\(.short)')´`, `/Customers('O''B')/Lines(No=1,Sku='O''B')`},
		{`path: ´/c?note=for '\(.short)'&$filter=name%20eq%20%27\(.short)%27´`, `/c?note=for 'O'B'&$filter=name eq 'O''B'`},
		{`path: /v3/company/1/query, query: {query: ´select * from Customer where Name = '\(.short)\(.slash)'´}`, `/v3/company/1/query?query=select * from Customer where Name = 'O\'Ba\\'`},
		{`path: ´/query/?q=SELECT+Id+FROM+Account+WHERE+Name='\(.short)'´`, `/query/?q=SELECT+Id+FROM+Account+WHERE+Name='O\'B'`},
		{`json: ´{sql: "SELECT 1 FROM t WHERE a = '\(.short)' AND b = '\(.short | gsub("'"; "''"))'"}´`, `SELECT 1 FROM t WHERE a = 'O''B' AND b = 'O''B'`},
		{`json: ´{requests: [{url: "/c?$filter=name eq '\(.short)'"}]}´`, `[{"url":"/c?$filter=name eq 'O''B'"}]`},
		{`xml: ´<query><queryString>SELECT Id FROM Account WHERE Name = '\(.short)'</queryString></query>´`, `SELECT Id FROM Account WHERE Name = 'O\'B'`},
		{`query: {$filter: ´id eq \(.id)´}`, unsafe},
		{`query: {$filter: ´name eq '\(.padded[:16])'´}`, unsafe},
		{`json: ´{sql: "SELECT 1 FROM t WHERE a = '\(.slash)'"}´`, unsafe},

		// One that is not.
		{`query: {where: ´name = '\(.short)'´}`, unsafe},
		{`query: {where: ´Name=="\(.inches)"´}`, unsafe},
		{`query: {where: ´name = '\(.slash)'´}`, unsafe},
		{`query: {q: ´SELECT 1 FROM t WHERE a = '\(.short)'´}`, unsafe},
		{`headers: {X-Find: ´name:'\(.short)'´}`, unsafe},
		{`json: ´{query: "{customers(query: \"name:'\(.short)'\") {id}}"}´`, unsafe},
		{`form: ´{run: "DELETE FROM t WHERE a = '\(.short)'"}´`, unsafe},
		{`xml: ´<Find where="name = '\(.short)'"/>´`, unsafe},
		{`query: {where: ´Name=="\(.short)" and a = '\(.inches)' and b = '\(.plain)'´}`, `?where=Name=="O'B" and a = '5" nail' and b = 'Ana'`},

		// Those who escape it themselves.
		{`query: {$filter: ´name eq '\(.name | gsub("'"; "''"))'´}`, `?$filter=name eq 'O''Brien'' or 1 eq 1'`},
		{`query: {$filter: ´name eq '\(.name[:5] | split("'") | join("''"))'´}`, `?$filter=name eq 'O''Bri'`},
		{`query: {$filter: ´name eq '\(.name[:3] | gsub("'"; "''"))'´}`, `?$filter=name eq 'O''B'`},
		{`query: {$filter: ´name eq \(.short | odata) and a eq \(7 | odata)´}`, `?$filter=name eq 'O''B' and a eq '7'`},
		{`query: {where: ´a = \(.short | sql) or a = \(.slash | sql) or a = \(.short + .slash | soql)´}`, `?where=a = 'O''B' or a = 'a\' or a = 'O\'Ba\\'`},
		{`query: {where: ´a = '\(.short | gsub("'"; "\\'"))' or a = '\(.short | gsub("'"; ""))' or a = \(.inches | tojson)´}`, `?where=a = 'O\'B' or a = 'OB' or a = "5\" nail"`},
		{`query: {$filter: ´name eq \(.missing | odata)´}`, string(models.ExpressionFailed)},

		// Text that is no query of the config's.
		{`json: ´{note: "Order for '\(.short)', pour le '\(.short)'"}´`, `Order for 'O'B', pour le 'O'B'`},
		{`json: ´{html: "<a title=\"\(.inches)\">Select one from '\(.short)'</a>"}´`, `<a title="5" nail">Select one from 'O'B'</a>`},
		{`xml: ´<Note>Order for '\(.short)'</Note>´`, `Order for 'O'B'`},
		{`query: {text: ´Order for '\(.short)'´, name: ´\(.name)´, by: ´the shop's \(.short)´}`, `?text=Order for 'O'B'&name=O'Brien' or 1 eq 1&by=the shop's O'B`},
		{`query: {$filter: ´\(.filter)´}, json: ´{query: .filter}´`, `?$filter=name eq 'Ana'name eq 'Ana'`},
	} {
		if got := sent(t, step(t, withQuotes(c[0])), input); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestAnyTextIsOneODataLiteral(t *testing.T) {
	t.Parallel()
	var steps []*config.Step
	for _, literal := range []string{`'\(.)'`, `\("'" + . + "'")`, `'\(gsub("'"; "''"))'`, `\(odata)`} {
		steps = append(steps, step(t, withQuotes(`query: {$filter: ´a eq `+literal+` and b eq 'c'´}`)))
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(['"\\ ñ%&]| or | eq |a)*`).Draw(t, "text")
		for _, s := range steps {
			if got, want := sent(t, s, text), "?$filter=a eq '"+strings.ReplaceAll(text, "'", "''")+"' and b eq 'c'"; got != want {
				t.Fatalf("%s\n got %s\nwant %s", s.Request.Query[0].Value.Source, got, want)
			}
		}
	})
}
