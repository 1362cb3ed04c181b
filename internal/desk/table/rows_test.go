package table_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"relevo/internal/desk/table"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestRowsAreKeptByThoseWhomTheTableNames(t *testing.T) {
	w := newWorld(t)
	for _, key := range []string{"A/B", "Ñandú 5%", "100%25", "007", "a+b?#", ".."} {
		path := "/tables/rates/rows/" + strings.ReplaceAll(url.PathEscape(key), ".", "%2E")
		quoted, _ := json.Marshal(key)
		Contains(t, key, w.call(http.StatusOK, "PUT "+path, `{"rate": 21.50}`), `"code":`+string(quoted), `"rate":"21.50"`)
		w.call(http.StatusNoContent, "DELETE "+path, "")
		w.call(http.StatusNotFound, "GET "+path, "")
	}
	w.call(http.StatusOK, "PUT /tables/rates/rows/%C2%A0ES%20", `{"rate": "21", "remark": "general"}`)
	Equal(t, "the row", w.call(http.StatusOK, "PUT /tables/rates/rows/ES", `{"rate": "10"}`), `{"code":"ES","rate":"10","remark":"general"}`)
	Equal(t, "the audit's records", w.Count("audit_records WHERE action = 'table.change' AND reason = ?", "code: ES\nrate: 21 → 10"), 1)
	Contains(t, "a search", w.call(http.StatusOK, "GET /tables/rates/rows?q=GENER", ""), `"ES"`)
	Contains(t, "the tables", w.call(http.StatusOK, "GET /tables", ""), `"edit":"manager","rows":1`)

	for _, body := range []string{`{"rat": "1"}`, `{"rate": {}}`, `{"code": "PT", "rate": "1"}`, `{}`, `[]`, `{"rate": "` + strings.Repeat("9", 501) + `"}`} {
		w.call(http.StatusUnprocessableEntity, "PUT /tables/rates/rows/FR", body)
	}
	w.call(http.StatusNotFound, "PUT /tables/nothing/rows/FR", `{"rate": "1"}`)
	for _, call := range []string{"PUT /tables/rates/rows/ES", "DELETE /tables/rates/rows/ES", "POST /tables/rates/uploads"} {
		Equal(t, call+" by support", w.API(models.Support, call, `{"rate": "0"}`).Status, http.StatusForbidden)
	}
}

func TestAFileIsLoadedWholeOrNotAtAll(t *testing.T) {
	w := newWorld(t)
	load := func(status int, query, file string, parts ...string) {
		t.Helper()
		Contains(t, file, w.call(status, "POST /tables/skus/uploads"+query, file), parts...)
	}
	load(http.StatusOK, "", "Products\n\nItem;Note;SKU\n1;x;007\n2;;Total\n3;;7.0\n3;;7.0\n;;Total\n", `"added":3`, `"left_out":2`)
	load(http.StatusOK, "", "sku,item\n007,9\nB,4\n", `"added":1`, `"changed":1`, `"removed":0`)
	before := w.rows("skus")
	load(http.StatusUnprocessableEntity, "", "sku,item\nC,1\nD,2\n\u00a0C ,3\n", "Rows 2 and 4", "sku C")
	load(http.StatusUnprocessableEntity, "", "sku,item\nC,8.41E+12\n", "B2")
	load(http.StatusUnprocessableEntity, "", "sku,item\nC,#N/D\n", "B2")
	load(http.StatusUnprocessableEntity, "?replace=true", "sku,item\n", "no rows")
	load(http.StatusUnprocessableEntity, "?replace=true", "sku,article\nC,1\n", "no column “item”")
	load(http.StatusUnprocessableEntity, "?replace=maybe", "sku,item\nC,1\n")
	Equal(t, "the rows", w.rows("skus"), before)

	load(http.StatusOK, "?replace=true", "sku,item\nB,4\nC,5\n", `"added":1`, `"removed":3`, `"unchanged":1`)
	Equal(t, "the rows", w.rows("skus"), `{"items":[{"item":"4","sku":"B"},{"item":"5","sku":"C"}],"next":null}`)
	Equal(t, "the audit's records", w.Count("audit_records WHERE action = 'table.remove' AND reason = ?", "sku: 007\nitem: 9"), 1)

	var page struct{ Next string }
	w.Must(json.Unmarshal([]byte(w.call(http.StatusOK, "GET /tables/skus/rows?limit=1", "")), &page))
	Contains(t, "the second page", w.call(http.StatusOK, "GET /tables/skus/rows?limit=1&cursor="+page.Next, ""), `"C"`, `"next":null`)
}

func TestColumnsChangeWithoutLosingRows(t *testing.T) {
	r := New(t)
	w := world{Rig: r}
	with := func(columns string) string { return Shop + "tables: {codes: {columns: [" + columns + "]}}" }
	w.Start(with("a, b, c"))
	w.call(http.StatusOK, "POST /tables/codes/uploads", "a,b,c\n1,2,x\n2,1,x\n")
	for _, step := range [][2]string{
		{"a, b, d", `{"a":"1","b":"2","d":""}`},
		{"b, a, c", `{"a":"1","b":"2","c":"x"}`},
		{"renamed, a", `{"a":"1","renamed":"2"}`},
	} {
		w.Must(table.Adopt(w.DB, w.Config(with(step[0]))))
		w.Reload(with(step[0]))
		Contains(t, step[0], w.rows("codes"), step[1])
	}
	err := table.Adopt(w.DB, w.Config(with("c, renamed")))
	Equal(t, "whether a key that repeats is refused", err != nil && strings.Contains(err.Error(), "c can't become the key"), true)
}
