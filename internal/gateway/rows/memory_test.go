package rows

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var (
	skus = &config.Table{Name: "skus", Columns: []string{"sku", "item", "it's"}}
	cfg  = &config.Config{Tables: map[string]*config.Table{"skus": skus, "taxes": {Name: "taxes", Columns: []string{"rate", "code"}}}}
)

func withRows(t *testing.T, query string, args ...any) *gorm.DB {
	t.Helper()
	t.Parallel()
	db := pgtest.DB(t)
	must(t, db.Exec(`INSERT INTO table_rows `+query+` ON CONFLICT DO NOTHING`, args...).Error)
	return db
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPackedTableGivesWhatTheDatabaseDoes(t *testing.T) {
	// So few letters make keys that start like one another, and cells that look like keys.
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("aB7 -ñÿ€𝔸")
	text := func() (text string) {
		for range 1 + random.IntN(6) {
			text += string(letters[random.IntN(len(letters))])
		}
		return text
	}
	var texts []string
	var keys []models.RowKey
	for range 3 * rowsPerQuery {
		texts = append(texts, text())
		keys = append(keys, models.RowKey{Table: "skus", Value: texts[len(texts)-1]}, models.RowKey{Table: "skus", Value: text()})
	}
	db := withRows(t, `
		SELECT name, key, CASE n % 3 WHEN 0 THEN '{"gone": "x"}' WHEN 1 THEN '{"item": "", "it''s": "a"}' ELSE jsonb_build_object('item', lag(key) OVER ()) END
		FROM unnest(?::text[]) WITH ORDINALITY AS given(key, n), (VALUES ('skus'), ('taxes')) AS tables(name)`, models.Array(texts))
	want, err := Loader(db, cfg)(keys)
	must(t, err)

	for _, room := range []int{1, 1000, mostPacked} {
		table, err := pack(db, skus, room)
		must(t, err)
		if isWhole := room == mostPacked; table.size > room+100 || isWhole && len(table.blocks) <= rowsPerQuery/rowsPerBlock {
			t.Errorf("with room for %d bytes, it has %d in %d blocks", room, table.size, len(table.blocks))
		}
		for _, key := range keys {
			got, isLeftOut := table.find(key.Value), room < mostPacked && key.Value > table.lastKey()
			if isLeftOut && got != nil || !isLeftOut && !reflect.DeepEqual(got, want[key]) {
				t.Fatalf("with room for %d bytes, %q gives %v, and the database %v", room, key.Value, got, want[key])
			}
		}
	}
}

func TestATableThatIsAskedForTooManyRowsIsReadWhole(t *testing.T) {
	const count = mostRemembered + 100
	db := withRows(t, `SELECT name, n, jsonb_build_object('item', name || n) FROM generate_series(1, ?::int) AS n, (VALUES ('skus'), ('taxes')) AS tables(name)`, count)
	keys := []models.RowKey{{Table: "taxes", Value: "1"}}
	for n := range mostRemembered {
		keys = append(keys, models.RowKey{Table: "skus", Value: fmt.Sprint(n + 1)})
	}
	m, last := &Memory{DB: db, Config: cfg}, models.RowKey{Table: "skus", Value: fmt.Sprint(count)}
	for _, asked := range [][]models.RowKey{keys, {{Table: "skus", Value: "none"}}} {
		_, err := m.Before(Loader(db, cfg))(asked)
		must(t, err)
	}
	m.packing.Lock() // once it has been read
	defer m.packing.Unlock()

	if got, want := m.Of(last), []mapping.Row{{"sku": last.Value, "item": "skus" + last.Value, "it's": ""}}; !reflect.DeepEqual(got, want) {
		t.Errorf("a row that nobody has asked for is %v, want %v", got, want)
	}
	for _, key := range []models.RowKey{{Table: "taxes", Value: "2"}, {Table: "skus", Column: "item", Value: "2"}} {
		if got := m.Of(key); got != nil {
			t.Errorf("%v gives %v", key, got)
		}
	}
}
