package queue

import (
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/register"
	"relevo/models"
)

// A group is the commits that share one transaction, and what it has read under their locks.
type group struct {
	q       *Queue // nil for an amendment
	commits []*commit

	snapshot   *snapshot
	asked      time.Time          // by this node's clock, before the snapshot was read
	fences     map[uuid.UUID]bool // of the leases that still hold
	deliveries map[int64]*storedDelivery
	marks      marks
	onces      map[flow.OnceKey]*models.Once
	systems    []*models.System
	firstIDs   []int64
	entities   *register.Batch // nil unless a commit changes one

	stored   []*commit
	breakers []breakerChange
	opening  opening
	staying  []string // systems of the lanes that were let go with work left
	reviews  []uuid.UUID
	done     sync.Once
}

// storedDelivery tells whether a delivery has changed, since every change sets its State or its DueAt.
// Passed is set if another now comes before it in its lane, or may be about to.
type storedDelivery struct {
	ID     int64
	State  models.State
	DueAt  time.Time
	Passed bool
}

// read takes the locks, and reads all that the commits are checked against.
func (g *group) read(p *postgres.Pipe, last *snapshot) error {
	var (
		entities, changed   []uuid.UUID
		env                 *flow.Env // of a commit that changes its entity
		lanes               []models.Lane
		ids, heads          []int64
		marked              []*flow.Work
		keys                []flow.OnceKey
		hashes, systemNames []string
		shelves             bool
	)
	for _, c := range g.commits {
		if c.slot != nil && !slices.Contains(systemNames, c.system.Name) {
			systemNames = append(systemNames, c.system.Name)
		}
		if c.lease != nil {
			entities, lanes = append(entities, c.work.Lane.EntityKey), append(lanes, c.work.Lane)
		} else if c.work != nil {
			entities = append(entities, c.work.Delivery.EntityKey)
		}
		if c.result == nil {
			continue
		}
		ids, shelves = append(ids, c.work.Delivery.ID), shelves || c.result.Shelve
		if c.lease != nil && c.heard == nil {
			heads = append(heads, c.work.Delivery.ID)
		}
		if goesByMarks(c) {
			marked = append(marked, c.work)
		}
		if changesEntity(c) {
			changed, env = append(changed, c.work.Delivery.EntityKey), &c.env
		}
		for key := range c.result.Changes.Onces {
			keys, hashes = append(keys, key), append(hashes, key.Hash)
		}
	}

	var (
		leased     []uuid.UUID
		deliveries []*storedDelivery
		onces      onces
	)
	names := last.conditions.Names
	lock(p, entities, hashes)
	if len(lanes) > 0 {
		postgres.SelectValues(p, &leased, `SELECT fence FROM lanes WHERE `+isLeased+` FOR UPDATE`, keysAndFences(lanes...)...)
	}
	if len(ids) > 0 {
		postgres.Select(p, &deliveries, `
			SELECT id, state, due_at, CASE WHEN (id = ANY($2)) IS NOT TRUE THEN false
				WHEN attempts = 0 AND `+followersAreWaking+` THEN true
				WHEN (SELECT true FROM `+ofLane+` AND id <> lanes.id LIMIT 1) THEN id IS DISTINCT FROM (SELECT id FROM (`+headOfLane+`) AS head)
				ELSE false END AS passed
			FROM deliveries AS lanes WHERE id = ANY($1)`, ids, heads)
		drawIDs(p, len(ids), &g.firstIDs)
	}
	g.marks.read(p, names, marked)
	onces.read(p, names, keys)
	if env != nil {
		g.entities = register.Open(p, env.Key, env.Config, changed)
	}
	if shelves { // so that no lane is shelved just after the resume that would have freed it
		p.Queue(`SELECT FROM pauses FOR SHARE`)
	}
	if len(systemNames) > 0 {
		postgres.Select(p, &g.systems, `SELECT * FROM systems WHERE name = ANY($1) ORDER BY name FOR UPDATE`, systemNames)
	}
	g.asked, g.snapshot = time.Now(), readSnapshot(p, last)
	if err := p.Flush(); err != nil {
		return err
	}

	g.onces, g.fences, g.deliveries = onces.byKey(names), make(map[uuid.UUID]bool, len(leased)), make(map[int64]*storedDelivery, len(ids))
	for _, fence := range leased {
		g.fences[fence] = true
	}
	for _, d := range deliveries {
		g.deliveries[d.ID] = d
	}
	return nil
}

// committed is called by each of the group's workers, and acts for the first.
func (g *group) committed() {
	g.done.Do(func() {
		g.opening.committed()
		for _, system := range g.staying {
			g.q.wake(system)
		}
		if len(g.reviews) > 0 {
			signal(g.q.ReviewsDue)
		}
	})
}
