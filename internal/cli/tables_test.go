package cli

import (
	"strings"
	"testing"

	. "relevo/test/apptest"
)

const mappedERP = Shop + `
tables:
  skus: {columns: [sku, item]}
systems:
  erp: {url: 'http://127.0.0.1:9'}
flows:
  orders:
    source: shop
    types: [created]
    steps:
      - name: create
        system: erp
        path: /orders
        repeatable: true
        fields:
          buyer: {ref: .order.id, tags: ['"web"', .order.number]}
          lines:
            each: .order.lines[]
            fields: {item: '.sku | table("skus").item | tonumber'}
`

func TestATrialTakesAFileForATable(t *testing.T) {
	f := newFolder(t)
	f.write("relevo.yaml", mappedERP)
	try := func(rows string, code int) string {
		f.write("skus.csv", "sku,item\n"+rows)
		return strings.Join(strings.Fields(f.run("try shop - --table skus=skus.csv", Order("created", 1, 1), code)), " ")
	}
	Contains(t, "with no file", f.run("try shop -", Order("created", 1, 1), 1), "no row for the sku A", "sku C", "--table skus=FILE")
	Contains(t, "with all rows", try("A,1\nB,2\nC,3\n", 0), `"tags": [ "web", "A-1" ]`, `"lines": [ { "item": 1 }, { "item": 2 }, { "item": 3 } ]`)
	Contains(t, "with a row that won't do", try("A,1\nB,two\nC,3\n", 1), "The field lines.item of item 2")
	Contains(t, "another table", f.run("try shop - --table sku=skus.csv", Order("created", 1, 1), 1), `no table "sku"`)

	for _, c := range [][3]string{
		{`"skus"`, `"sku"`, `fields.lines.fields.item: there is no table "sku"`},
		{`).item`, `).itme`, `no column "itme"`},
		{`| tonumber`, `| tonumbre`, `fields.lines.fields.item`},
		{`order:\(.order.id)`, `order:\(.order.id | table("skus").item)`, `a table can't be read here`},
	} {
		f.write("relevo.yaml", strings.Replace(mappedERP, c[0], c[1], 1))
		Contains(t, c[1], f.run("check", "", 1), c[2])
	}
}
