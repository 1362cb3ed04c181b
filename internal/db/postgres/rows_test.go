package postgres_test

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/google/uuid"

	"relevo/internal/db/postgres"
	"relevo/test/pgtest"
)

func TestRowsComeBackAsTheyWent(t *testing.T) {
	t.Parallel()
	type all struct {
		Text      string
		Bytes     []byte
		Key       uuid.UUID
		Flag      bool
		Small     int
		Large     int64
		Share     float64
		At        time.Time
		Doc, Flat map[string]string
		MaybeText *string
		MaybeID   *int64
		MaybeKey  *uuid.UUID
		MaybeAt   *time.Time
	}
	at, doc := time.Date(2027, 1, 2, 3, 4, 5, 678901000, time.UTC), map[string]string{"name": `"Ñ" \`}
	sent := []*all{
		{}, // so that the first row gives no value to go by
		{`a,"b" {NULL}`, []byte{0, 255}, uuid.New(), true, math.MinInt32, math.MaxInt64, -0.1, at, doc, doc, new("x"), new(int64(-1)), new(uuid.New()), &at},
		{Bytes: []byte{}, At: at.AddDate(200, 0, 0), Doc: map[string]string{}, MaybeText: new(""), MaybeID: new(int64(0)), MaybeAt: new(time.Unix(0, 0).UTC())},
	}
	db := pgtest.DB(t)
	for count := range sent {
		var got []*all
		p := postgres.NewPipe(db)
		postgres.Select(p, &got, `
			SELECT * FROM @rows AS given(text, bytes, key, flag, small, large, share, at, doc, flat, maybe_text, maybe_id, maybe_key, maybe_at) WHERE $1`,
			postgres.Rows(sent[:count+1], func(row *postgres.Row, a *all) {
				row.Add(a.Text, a.Bytes, a.Key, a.Flag, a.Small, a.Large, a.Share, a.At, postgres.JSON(a.Doc), postgres.JSONText(postgres.JSON(a.Flat)))
				row.Add(a.MaybeText, a.MaybeID, a.MaybeKey, a.MaybeAt)
			}), true)
		must(t, p.Flush())
		if !reflect.DeepEqual(got, sent[:count+1]) {
			t.Errorf("the last of %d rows came back as %+v, want %+v", len(got), got[len(got)-1], sent[count])
		}
	}
}

func TestNoKeysFindNothing(t *testing.T) {
	t.Parallel()
	key, found := uuid.New(), [2]bool{true, false}
	p := postgres.NewPipe(pgtest.DB(t))
	p.Scan([]any{&found[0], &found[1]}, `SELECT $1 = ANY($2::uuid[]), $1 = ANY($3::uuid[])`, key, postgres.Keys(nil), postgres.Keys([]uuid.UUID{uuid.New(), key}))
	must(t, p.Flush())
	if found != [2]bool{false, true} {
		t.Errorf("among none and among two: %v", found)
	}
}
