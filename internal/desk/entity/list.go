package entity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"relevo/internal/db/paging"
	"relevo/internal/db/postgres"
	"relevo/internal/desk"
	"relevo/models"
)

const (
	maxKinds  = 50
	maxStages = 500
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
var isDone = fmt.Sprintf(`CASE WHEN key IN (SELECT entity_key FROM (%s) AS members LIMIT %d) THEN false ELSE NOT (%s OR %s) END`,
	needingPerson, hashedKeys, in(needingPerson), in(withWork))

// stages hops through the index from each kind and set of milestones to the next. However many entities there are, they
// share few of those, so a filter can pick its stages first, and read no entity of any other.
var stages = fmt.Sprintf(`(
	WITH RECURSIVE hops AS (
		(SELECT kind, reached FROM entities ORDER BY kind, reached LIMIT 1) UNION ALL
		SELECT next.* FROM hops, LATERAL (
			SELECT kind, reached FROM entities WHERE (kind, reached) > (hops.kind, hops.reached) ORDER BY kind, reached LIMIT 1) AS next)
	SELECT * FROM hops LIMIT %d) AS stages`, maxStages)

const byTime = " ORDER BY created_at DESC, id DESC LIMIT "

// A query is a filter's conditions, by what they go by.
type query struct {
	args        pgx.NamedArgs
	stage, time []string
	others      []string
	sets        []string // that a match is in
}

func wanted(conditions map[string]bool) []string {
	maps.DeleteFunc(conditions, func(_ string, is bool) bool { return !is })
	return slices.Sorted(maps.Keys(conditions))
}

func (f Filter) query(request paging.Request) (*query, error) {
	q := &query{
		args: pgx.NamedArgs{
			"kind": f.Kind, "milestone": f.Milestone, "lacks": f.Lacks, "deadline": f.Deadline, "since": f.Since, "until": f.Until, "most": request.Limit + 1,
		},
		stage: wanted(map[string]bool{
			"kind = @kind": f.Kind != "", "@milestone = ANY(reached)": f.Milestone != "", "@lacks <> ALL(reached)": f.Lacks != "",
			"'cancelled' = ANY(reached)":  f.State == models.EntityCancelled,
			"'cancelled' <> ALL(reached)": f.State == models.EntityWaiting || f.State == models.EntityDone,
		}),
		time: wanted(map[string]bool{
			"created_at >= @since": !f.Since.IsZero(), "created_at < @until": !f.Until.IsZero(), "(created_at, id) < (@at, @id)": request.Cursor != "",
		}),
	}
	if request.Cursor != "" {
		at, id, err := desk.ReadTimeCursor(request.Cursor)
		if err != nil {
			return nil, err
		}
		q.args["at"], q.args["id"] = at, id
	}
	if f.Late != nil || f.Deadline != "" {
		q.member(missing, f.Late == nil || *f.Late)
	}
	switch f.State {
	case models.EntityNeedsPerson:
		q.member(needingPerson, true)
	case models.EntityCancelled:
		q.member(needingPerson, false)
	case models.EntityWaiting:
		q.member(needingPerson, false)
		q.member(withWork, true)
	case models.EntityDone:
		q.others = append(q.others, isDone)
	}
	return q, nil
}

func (q *query) member(set string, is bool) {
	if is {
		q.others, q.sets = append(q.others, in(set)), append(q.sets, set)
	} else {
		q.others = append(q.others, "NOT "+in(set))
	}
}

func allOf(conditions ...[]string) string {
	return cmp.Or(strings.Join(slices.Concat(conditions...), " AND "), "true")
}

const listedColumns = "SELECT key, id, created_at FROM entities WHERE "

// newest reads the first entities that meet some conditions, besides those on stage and time.
func (q *query) newest(byStage bool, conditions []string, limit string) string {
	if !byStage {
		return listedColumns + allOf(q.stage, q.time, conditions) + byTime + limit
	}
	return q.newestOfEachStage(conditions, limit) + byTime + limit
}

func (q *query) newestOfEachStage(conditions []string, limit string) string {
	return `SELECT newest.* FROM (SELECT * FROM ` + stages + ` WHERE ` + allOf(q.stage) + `) AS stages, LATERAL (` +
		listedColumns + `(kind, reached) = (stages.kind, stages.reached) AND ` + allOf(q.time, conditions) + `
		ORDER BY created_at DESC NULLS LAST, id DESC NULLS LAST LIMIT ` + limit + `) AS newest`
}

// matchesIn reads the matches among some entities. OFFSET keeps the planner from walking the order instead.
func matchesIn(some string, conditions []string) string {
	return `SELECT * FROM (` + some + ` OFFSET 0) AS entities WHERE ` + allOf(conditions) + byTime + "@most"
}

// withKeys does not ask again whether they are in the set that they came from.
func (q *query) withKeys(keys, from string) string {
	others := slices.DeleteFunc(slices.Clone(q.others), func(condition string) bool { return condition == in(from) })
	return matchesIn(listedColumns+"key "+keys+" AND "+allOf(q.stage, q.time), others)
}

type listed struct {
	Key       uuid.UUID
	ID        int64
	CreatedAt time.Time
}

// List reads a page of entities, newest first.
func (r Reader) List(f Filter, request paging.Request) (page paging.Page[*Record], err error) {
	q, err := f.query(request)
	if err != nil {
		return page, err
	}
	ways, err := r.ways(f, q)
	if err != nil {
		return page, err
	}
	var rows []*listed
	for _, way := range ways {
		p := postgres.NewPipe(r.DB)
		postgres.PlanAfresh(p)
		p.Queue(`SELECT set_config('work_mem', $1, true), set_config('random_page_cost', '1.1', true)`, hashMemory) // or it reads all for a few thousand
		postgres.Select(p, &rows, way, q.args)
		if err := p.Flush(); err != nil {
			return page, err
		}
		if len(rows) > request.Limit {
			break
		}
	}
	if len(rows) > request.Limit {
		rows = rows[:request.Limit]
		page.Next = desk.TimeCursor(rows[request.Limit-1].CreatedAt, rows[request.Limit-1].ID)
	}
	page.Items, err = r.Records(models.Column(rows, func(row *listed) uuid.UUID { return row.Key }).Elements...)
	return page, err
}

// ways gives the statements that find a filter's matches. Any but the last is right only if it fills the page.
func (r Reader) ways(f Filter, q *query) ([]string, error) {
	among := func(keys []uuid.UUID, from string) []string {
		q.args["among"] = postgres.Keys(keys)
		return []string{q.withKeys("= ANY(@among)", from)}
	}
	if strings.TrimSpace(f.Search) != "" {
		hits, err := r.Search(f.Search)
		return among(hits.Keys, ""), err
	}
	var byStage bool
	if len(q.stage) > 0 {
		if err := r.DB.Raw(`SELECT count(*) < ? FROM `+stages, maxStages).Scan(&byStage).Error; err != nil {
			return nil, err
		}
	}
	if len(q.sets) == 0 {
		return []string{q.newest(byStage, q.others, "@most")}, nil
	}
	sets := slices.Clone(q.sets)
	if byStage {
		sets = append(sets, `SELECT key AS entity_key FROM (`+q.newestOfEachStage(nil, strconv.Itoa(smallSet+1))+`) AS members`)
	}
	for _, set := range sets {
		var keys []uuid.UUID
		p := postgres.NewPipe(r.DB)
		postgres.PlanAfresh(p)
		postgres.SelectValues(p, &keys, fmt.Sprintf(`SELECT entity_key FROM (%s) AS members LIMIT %d`, set, smallSet+1), q.args)
		if err := p.Flush(); err != nil || len(keys) <= smallSet {
			return among(keys, set), err
		}
	}
	// If a set's members are not among the newest, there is no telling how far back they are.
	return []string{matchesIn(q.newest(byStage, nil, someNewest), q.others), q.withKeys("IN ("+q.sets[0]+")", q.sets[0])}, nil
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
