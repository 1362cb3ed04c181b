package deliver

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/models"
)

// A batch is one transaction over the deliveries of different entities. It loads
// them together, lets each move on in memory, and saves them together.
//
// The first error sticks, and ends the transaction, so that the rules read as rules.
type batch struct {
	tx      *gorm.DB
	key     *secret.Key
	node    uuid.UUID
	fetched Fetched
	err     error

	now    time.Time // by the database
	began  time.Time // by this node, and no later than now
	ids    []int64
	pauses []models.Pause
	names  models.Names
	gaps   map[string]gap // by system; nil until they are needed

	jobs         []*job
	steps        changed[models.Step]
	storedBodies map[*models.Step][]byte // of the steps that were loaded
	newAttempts  []*models.Attempt
	attempts     changed[models.Attempt]
	claims       []onceClaim
	applied      []*models.Once
	marks        changed[models.Mark]
	refs         changed[models.Ref]
	finished     []*models.FinishedFlow
	opened       laneKeys
	tallies      models.Tallies
}

// changed is the rows to write, each once.
type changed[R any] struct {
	rows []*R
	seen map[*R]bool
}

func (c *changed[R]) add(row *R) {
	if c.seen == nil {
		c.seen = map[*R]bool{}
	}
	if !c.seen[row] {
		c.seen[row], c.rows = true, append(c.rows, row)
	}
}

func (b *batch) check(err error) { b.err = cmp.Or(b.err, err) }

func (b *batch) readClock() {
	b.began = time.Now()
	now, err := models.Now(b.tx)
	b.now = now
	b.check(err)
}

// newID gives a step or an attempt its id.
func (b *batch) newID() (id int64) {
	if len(b.ids) == 0 {
		b.check(b.tx.Raw(`SELECT nextval('call_ids') FROM generate_series(1, ?)`, 2*len(b.jobs)+len(b.steps.rows)).Scan(&b.ids).Error)
	}
	if len(b.ids) > 0 {
		id, b.ids = b.ids[0], b.ids[1:]
	}
	return id
}

// loadHeads gives, by entity, the job at the head of each lane that has one.
func (b *batch) loadHeads(system string, lanes map[uuid.UUID]*models.Lane, turns []*turn) map[uuid.UUID]*job {
	var heads []*models.Delivery
	b.check(b.tx.Raw(`SELECT head.* FROM lanes, LATERAL (`+headOfLane+`) head WHERE lanes.system = ? AND lanes.entity_key = ANY(?)`,
		system, models.Column(slices.Collect(maps.Values(lanes)), func(l *models.Lane) [16]byte { return l.EntityKey })).Scan(&heads).Error)
	atHand := map[models.EventID]*cargo{}
	for _, t := range turns {
		if t.sent != nil {
			atHand[t.sent.cargo.event.ID] = t.sent.cargo
		}
	}
	jobs := make(map[uuid.UUID]*job, len(heads))
	for _, j := range b.load(heads, atHand) {
		jobs[j.delivery.EntityKey] = j
	}
	return jobs
}

// loadOne loads a delivery outside any turn.
func loadOne(tx *gorm.DB, cfg *config.Config, key *secret.Key, id int64) (*job, error) {
	b := &batch{tx: tx, key: key}
	b.readClock()
	b.loadNames()
	delivery := &models.Delivery{ID: id}
	if b.check(tx.Take(delivery).Error); b.err != nil {
		return nil, b.err
	}
	jobs := b.load([]*models.Delivery{delivery}, map[models.EventID]*cargo{})
	if b.err != nil {
		return nil, b.err
	}
	jobs[0].use(cfg)
	return jobs[0], nil
}

// amendChunk bounds how many events' bodies an amendment holds at once.
const amendChunk = 100

// amend changes deliveries that are not the batch's own, once that has been saved.
// Their entities are locked. change reports whether it changed the one that it was given.
func (b *batch) amend(cfg *config.Config, ids []int64, change func(*job) bool) {
	for chunk := range slices.Chunk(ids, amendChunk) {
		other := &batch{tx: b.tx, key: b.key, now: b.now, names: b.names, err: b.err}
		var deliveries []*models.Delivery
		other.check(b.tx.Raw(`SELECT * FROM deliveries WHERE id = ANY(?) ORDER BY id`, models.Array(chunk)).Scan(&deliveries).Error)
		other.jobs = slices.DeleteFunc(other.load(deliveries, map[models.EventID]*cargo{}), func(j *job) bool {
			j.use(cfg)
			return !change(j)
		})
		other.save()
		b.check(other.err)
		b.opened = append(b.opened, other.opened...)
	}
}

// load makes a job of each delivery. Only one of an entity's may go on to write.
func (b *batch) load(deliveries []*models.Delivery, cargos map[models.EventID]*cargo) []*job {
	if len(deliveries) == 0 {
		return nil
	}
	b.loadCargos(deliveries, cargos)
	var (
		steps []*models.Step
		marks []*models.Mark
		refs  []*models.Ref
	)
	entities := models.Column(deliveries, func(d *models.Delivery) [16]byte { return d.EntityKey })
	ids := models.Column(deliveries, func(d *models.Delivery) int64 { return d.ID })
	b.check(b.tx.Raw(`SELECT * FROM steps WHERE delivery_id = ANY(?) AND NOT replaced ORDER BY item, id`, ids).Scan(&steps).Error)
	b.check(b.tx.Raw(`SELECT * FROM marks WHERE entity_key = ANY(?)`, entities).Scan(&marks).Error)
	b.check(b.tx.Raw(`SELECT * FROM refs WHERE entity_key = ANY(?) ORDER BY updated_at`, entities).Scan(&refs).Error)
	if b.err != nil {
		return nil
	}

	byEntity, byID := make(map[uuid.UUID][]*job, len(deliveries)), make(map[int64]*job, len(deliveries))
	for _, delivery := range deliveries {
		j := &job{batch: b, cargo: cargos[delivery.EventID], delivery: delivery, wasUnderWay: delivery.FinishedAt == nil}
		j.useEdit()
		byEntity[delivery.EntityKey], byID[delivery.ID], b.jobs = append(byEntity[delivery.EntityKey], j), j, append(b.jobs, j)
	}
	b.storedBodies = make(map[*models.Step][]byte, len(steps))
	for _, step := range steps {
		b.storedBodies[step] = step.Body
		j := byID[step.DeliveryID]
		j.rows = append(j.rows, step)
	}
	for _, mark := range marks {
		for _, j := range byEntity[mark.EntityKey] {
			j.entityMarks = append(j.entityMarks, mark)
		}
	}
	for _, ref := range refs {
		for _, j := range byEntity[ref.EntityKey] {
			j.entityRefs = append(j.entityRefs, ref)
		}
	}
	return b.jobs
}

func (b *batch) loadCargos(deliveries []*models.Delivery, cargos map[models.EventID]*cargo) {
	var wanted []int64
	for _, delivery := range deliveries {
		if cargos[delivery.EventID] == nil {
			wanted = append(wanted, int64(delivery.EventID))
		}
	}
	if len(wanted) == 0 {
		return
	}
	var (
		events []*models.Event
		bodies []*models.EventBody
	)
	b.check(b.tx.Raw(`SELECT * FROM events WHERE id = ANY(?)`, models.Array(wanted)).Scan(&events).Error)
	b.check(b.tx.Raw(`SELECT * FROM event_bodies WHERE event_id = ANY(?)`, models.Array(wanted)).Scan(&bodies).Error)
	for _, event := range events {
		cargos[event.ID] = &cargo{event: event, body: &models.EventBody{}}
	}
	for _, body := range bodies {
		if cargo := cargos[body.EventID]; cargo != nil {
			cargo.body, cargo.asCame = body, body.Body
		}
	}
}
