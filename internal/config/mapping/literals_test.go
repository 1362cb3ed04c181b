package mapping

import (
	"strings"
	"testing"
)

func TestAQuotingFunctionInsideQuotesIsRefused(t *testing.T) {
	t.Parallel()
	compiler := Compiler{Defs: `def quoted: tostring | sql;`}
	for source, refused := range map[string]bool{
		`name eq '\(.w|odata)'`:                            true,
		`a = 'x' and b like '%\(.w[:5] | soql)%'`:          true,
		`/c?$filter=name%20eq%20%27\(.w | odata)%27`:       true,
		`a in ('\(.list | map(quoted) | join(","))')`:      true,
		`\({q: "a = '\(.w | sql)'"} | .q)`:                 true,
		`\("a = '" + (.w | gsub("x"; "") | sql) + "'")`:    true,
		`a eq 'x' and b eq \(.w | odata) and c eq 'it''s'`: false,
		`a = 'it\'s' and b = \(.w | soql) and c = 'x'`:     false,
		`\("a = '" + .a + "' and b = \(.w | sql) or 'x'")`: false,
		`a eq '\((.w | odata)[1:-1])'`:                     false,
		`a eq '\(.w | odata | .[1:-1])'`:                   false,
		`exec('\("a = \(.w | sql)" | gsub("'"; "''"))')`:   false,
	} {
		_, err := compiler.Template(source, nil)
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "adds the quotes itself") {
			t.Errorf("%s gives %v", source, err)
		}
	}
	if _, err := compiler.XML(`<q>a = '\(.w | soql)'</q>`, nil); err == nil {
		t.Error("it passes in XML")
	}
	if _, err := compiler.XML(`<q where='a = \(.w | soql)'/>`, nil); err != nil {
		t.Error(err)
	}
}
