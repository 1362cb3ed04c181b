package entity

import (
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"relevo/internal/db/paging"
	"relevo/internal/db/postgres"
	"relevo/models"
)

const (
	maxKinds     = 50
	cursorFormat = "%d-%d"
	// Up to this many, the entities of a set are read and sorted. With more, the newest are tried in turn.
	smallSet = 5000
	// So many keys fit in the memory that List gives its query. In less, NOT IN would go through them for each row.
	hashedKeys, hashMemory = 300_000, "32MB"
)

// Filter picks entities. A field that is left empty picks all.
type Filter struct {
	Search       string
	Kind         string
	State        models.EntityState
	Milestone    string
	Lacks        string // a milestone that has not been reached
	Late         *bool
	Deadline     string // that is missed
	Since, Until time.Time
}

// The sets that states and lateness go by. Each gives entity_key.
const (
	needingPerson = `SELECT entity_key FROM dead_letters WHERE state = 'open' UNION ALL SELECT entity_key FROM corrections WHERE state = 'pending'`
	withWork      = `SELECT entity_key FROM lanes WHERE (
		SELECT true FROM deliveries WHERE system = lanes.system AND entity_key = lanes.entity_key AND state IN ('running', 'waiting') LIMIT 1)`
	missing = `SELECT entity_key FROM deadlines WHERE due_at <= now() AND @deadline IN ('', name)`
)

// in is spelled so that the planner takes half the rows to pass. Expecting few, it would read them all and sort.
func in(set string) string {
	return `coalesce((SELECT true FROM (` + set + `) AS members WHERE entity_key = entities.key LIMIT 1), false)`
}

// notAmong rules out a set's first members at one look, for when the newest entities are all in it, as after a system has refused
// a day's orders. It is three times quicker than asking for each.
func notAmong(set string) string {
	return fmt.Sprintf(`key NOT IN (SELECT entity_key FROM (%s) AS members WHERE entity_key IS NOT NULL LIMIT %d)`, set, hashedKeys)
}

// reached has the index's own condition in it.
func reached(milestone string) string {
	return `(reached @> ARRAY[` + milestone + `] AND reached <> '{}')`
}

// conditions gives all that a row must meet, and the sets that it must be in.
func (f Filter) conditions() (conditions, sets []string) {
	where := func(wanted bool, condition string) {
		if wanted {
			conditions = append(conditions, condition)
		}
	}
	member := func(set string, is bool) {
		where(is, in(set))
		where(!is, "NOT "+in(set))
		if is {
			sets = append(sets, set)
		}
	}
	where(f.Kind != "", "kind = @kind")
	where(f.Milestone != "", reached("@milestone"))
	where(f.Lacks != "", "NOT "+reached("@lacks"))
	where(!f.Since.IsZero(), "created_at >= @since")
	where(!f.Until.IsZero(), "created_at < @until")
	if f.Late != nil || f.Deadline != "" {
		member(missing, f.Late == nil || *f.Late)
	}
	where(f.State == models.EntityDone, notAmong(needingPerson))
	if f.State != "" {
		member(needingPerson, f.State == models.EntityNeedsPerson)
	}
	where(f.State == models.EntityCancelled, reached("'cancelled'"))
	if f.State == models.EntityWaiting || f.State == models.EntityDone {
		where(true, "NOT "+reached("'cancelled'"))
		member(withWork, f.State == models.EntityWaiting)
	}
	return conditions, sets
}

type listed struct {
	Key       uuid.UUID
	ID        int64
	CreatedAt time.Time
}

// List reads a page of entities, newest first.
func (r Reader) List(f Filter, request paging.Request) (page paging.Page[*Record], err error) {
	conditions, sets := f.conditions()
	args := pgx.NamedArgs{
		"kind": f.Kind, "milestone": f.Milestone, "lacks": f.Lacks, "deadline": f.Deadline, "since": f.Since, "until": f.Until, "most": request.Limit + 1,
	}
	if request.Cursor != "" {
		var micros, id int64
		if _, err := fmt.Sscanf(request.Cursor, cursorFormat, &micros, &id); err != nil || time.UnixMicro(micros).Year() > 9999 || micros < 0 {
			return page, paging.Invalid("cursor")
		}
		conditions, args["at"], args["id"] = append(conditions, "(created_at, id) < (@at, @id)"), time.UnixMicro(micros), id
	}
	among, bounded, err := r.candidates(f, sets, args)
	if err != nil {
		return page, err
	}
	from := "entities"
	if args["among"] = models.UUIDs(among); bounded { // OFFSET keeps the planner from walking the order instead
		from = "(SELECT key, id, kind, reached, created_at FROM entities WHERE key = ANY(@among) OFFSET 0) AS entities"
	}

	var rows []*listed
	p := postgres.NewPipe(r.DB)
	postgres.PlanAfresh(p)
	p.Queue(`SELECT set_config('work_mem', $1, true)`, hashMemory)
	postgres.Select(p, &rows, `SELECT key, id, created_at FROM `+from+` WHERE `+strings.Join(append(conditions, "true"), " AND ")+`
		ORDER BY created_at DESC, id DESC LIMIT @most`, args)
	if err := p.Flush(); err != nil {
		return page, err
	}
	if len(rows) > request.Limit {
		rows = rows[:request.Limit]
		page.Next = fmt.Sprintf(cursorFormat, rows[request.Limit-1].CreatedAt.UnixMicro(), rows[request.Limit-1].ID)
	}
	page.Items, err = r.Records(models.Column(rows, func(row *listed) uuid.UUID { return row.Key }).Elements...)
	return page, err
}

// candidates gives the few entities that a filter's matches are among, if there are such.
func (r Reader) candidates(f Filter, sets []string, args pgx.NamedArgs) (keys []uuid.UUID, bounded bool, err error) {
	if strings.TrimSpace(f.Search) != "" {
		hits, err := r.Search(f.Search)
		return hits.Keys, true, err
	}
	for _, set := range sets {
		p := postgres.NewPipe(r.DB)
		postgres.SelectValues(p, &keys, fmt.Sprintf(`SELECT entity_key FROM (%s) AS members LIMIT %d`, set, smallSet+1), args)
		if err := p.Flush(); err != nil || len(keys) <= smallSet {
			return keys, true, err
		}
	}
	return nil, false, nil
}

// Kinds lists the kinds of the stored entities. It hops from one to the next through the index.
func (r Reader) Kinds() (kinds []string, err error) {
	err = r.DB.Raw(`
		WITH RECURSIVE hops (name) AS (
			SELECT ''::text UNION ALL SELECT (SELECT min(kind) FROM entities WHERE kind > hops.name) FROM hops WHERE hops.name IS NOT NULL)
		SELECT name FROM hops WHERE name <> '' LIMIT ?`, maxKinds).Scan(&kinds).Error
	return kinds, err
}

// CountLate counts the entities that have missed a deadline.
func (r Reader) CountLate() (paging.Count, error) {
	return paging.CountOf(r.DB.Table("deadlines").Where(`due_at <= now() AND (
		SELECT true FROM deadlines other WHERE entity_key = deadlines.entity_key AND name < deadlines.name AND due_at <= now() LIMIT 1) IS NULL`))
}
