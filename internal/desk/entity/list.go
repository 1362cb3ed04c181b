package entity

import (
	"cmp"
	"fmt"
	"slices"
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
	// Up to this many, the entities of a set are read and sorted. With more, some of the newest are tried first.
	smallSet, someNewest = 5000, "1000"
	// So many keys fit in the memory that List gives its query. In less, IN would go through them for each row.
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

// isDone rules out the first of those that need a person at one look, since the newest entities may all be among them, as after a
// system has refused a day's orders. That is three times quicker than asking for each.
var isDone = fmt.Sprintf(`CASE WHEN key IN (SELECT entity_key FROM (%s) AS members LIMIT %d) THEN false ELSE NOT (%s OR %s OR %s) END`,
	needingPerson, hashedKeys, in(needingPerson), reached("'cancelled'"), in(withWork))

// reached has the index's own condition in it.
func reached(milestone string) string {
	return `(reached @> ARRAY[` + milestone + `] AND reached <> '{}')`
}

// span gives the conditions that the list's own order can go by.
func (f Filter) span(after bool) (conditions []string) {
	for condition, wanted := range map[string]bool{
		"kind = @kind": f.Kind != "", "created_at >= @since": !f.Since.IsZero(), "created_at < @until": !f.Until.IsZero(), "(created_at, id) < (@at, @id)": after,
	} {
		if wanted {
			conditions = append(conditions, condition)
		}
	}
	slices.Sort(conditions)
	return conditions
}

func (f Filter) ofMilestones() (conditions []string) {
	if f.Milestone != "" {
		conditions = append(conditions, reached("@milestone"))
	}
	if f.Lacks != "" {
		conditions = append(conditions, "NOT "+reached("@lacks"))
	}
	return conditions
}

// conditions gives all else that a row must meet, and the sets that it must be in.
func (f Filter) conditions() (conditions, sets []string) {
	member := func(set string, is bool) {
		if is {
			conditions, sets = append(conditions, in(set)), append(sets, set)
		} else {
			conditions = append(conditions, "NOT "+in(set))
		}
	}
	conditions = f.ofMilestones()
	if f.Late != nil || f.Deadline != "" {
		member(missing, f.Late == nil || *f.Late)
	}
	switch f.State {
	case models.EntityNeedsPerson:
		member(needingPerson, true)
	case models.EntityCancelled:
		member(needingPerson, false)
		conditions = append(conditions, reached("'cancelled'"))
	case models.EntityWaiting:
		member(needingPerson, false)
		member(withWork, true)
		conditions = append(conditions, "NOT "+reached("'cancelled'"))
	case models.EntityDone:
		conditions = append(conditions, isDone)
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
		args["at"], args["id"] = time.UnixMicro(micros), id
	}
	among, bounded, err := r.candidates(f, sets, args)
	if err != nil {
		return page, err
	}
	// OFFSET keeps the planner from walking the order instead.
	const columns, newestFirst = "SELECT key, id, kind, reached, created_at FROM entities WHERE ", " ORDER BY created_at DESC, id DESC LIMIT "
	span, places := f.span(request.Cursor != ""), []string{"entities"}
	if args["among"] = models.UUIDs(among); bounded {
		places = []string{"(" + columns + "key = ANY(@among) OFFSET 0) AS entities"}
	} else if len(sets) > 0 { // if its members are not among the newest, there is no telling how far back they are
		places = []string{
			"(" + columns + allOf(span) + newestFirst + someNewest + ") AS entities",
			"(" + columns + "key IN (" + sets[0] + ") AND " + allOf(slices.Concat(span, f.ofMilestones())) + " OFFSET 0) AS entities",
		}
	}
	var rows []*listed
	for _, place := range places {
		p := postgres.NewPipe(r.DB)
		postgres.PlanAfresh(p)
		p.Queue(`SELECT set_config('work_mem', $1, true), set_config('random_page_cost', '1.1', true)`, hashMemory) // or it reads all for a few thousand
		postgres.Select(p, &rows, `SELECT key, id, created_at FROM `+place+` WHERE `+allOf(slices.Concat(span, conditions))+newestFirst+`@most`, args)
		if err := p.Flush(); err != nil {
			return page, err
		}
		if len(rows) > request.Limit {
			break
		}
	}
	if len(rows) > request.Limit {
		rows = rows[:request.Limit]
		page.Next = fmt.Sprintf(cursorFormat, rows[request.Limit-1].CreatedAt.UnixMicro(), rows[request.Limit-1].ID)
	}
	page.Items, err = r.Records(models.Column(rows, func(row *listed) uuid.UUID { return row.Key }).Elements...)
	return page, err
}

func allOf(conditions []string) string { return cmp.Or(strings.Join(conditions, " AND "), "true") }

// candidates gives the few entities that a filter's matches are among, if there are such.
func (r Reader) candidates(f Filter, sets []string, args pgx.NamedArgs) (keys []uuid.UUID, bounded bool, err error) {
	if strings.TrimSpace(f.Search) != "" {
		hits, err := r.Search(f.Search)
		return hits.Keys, true, err
	}
	if len(sets) > 0 && f.Milestone != "" {
		sets = append(slices.Clip(sets), `SELECT key AS entity_key FROM entities WHERE `+reached("@milestone"))
	}
	for _, set := range sets {
		p := postgres.NewPipe(r.DB)
		postgres.PlanAfresh(p)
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
	missed := r.DB.Table("deadlines").Select("entity_key").Where("due_at <= now()").Order("due_at").Limit((paging.MaxCount + 1) * len(r.Config.Deadlines))
	return paging.CountOf(r.DB.Table("(?) AS missed", missed).Group("entity_key"))
}
