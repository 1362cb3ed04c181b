package queue

import (
	"context"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/rows"
)

// A delivery that is parked, or that follows another flow, depends on the rest of its entity. Working
// out how may run users' jq, which no commit can wait for. So each commit that could matter to
// one leaves a row in reviews, and a worker runs flow.Review on them a moment later.

const (
	outOfLane    = `(wait = 'after' OR state IN ('dead', 'discarded', 'compensated'))`
	hasOutOfLane = `(SELECT true FROM deliveries WHERE entity_key = entity AND ` + outOfLane + ` LIMIT 1)`
)

// followersAreWaking holds while a review may yet put an older delivery back in the entity's lanes. One that started now would make it late.
const followersAreWaking = `(SELECT true FROM reviews WHERE entity_key = lanes.entity_key) AND (
	SELECT true FROM deliveries WHERE entity_key = lanes.entity_key AND wait = 'after' AND state <> 'discarded' AND id <> lanes.id LIMIT 1)`

// callForReviews gives the entities that have any such delivery. The caller holds their locks, so of two commits the second sees the first.
func callForReviews(p *postgres.Pipe, entities []uuid.UUID, called *[]uuid.UUID) {
	if len(entities) > 0 {
		postgres.SelectValues(p, called, `
			INSERT INTO reviews SELECT entity, clock_timestamp() FROM (SELECT DISTINCT unnest($1::uuid[])) AS given(entity)
			WHERE `+hasOutOfLane+`
			ON CONFLICT (entity_key) DO UPDATE SET due_at = excluded.due_at RETURNING entity_key`, postgres.Keys(entities))
	}
}

// Review is an entity whose review this node has taken on, until DueAt.
type Review struct {
	EntityKey uuid.UUID
	DueAt     time.Time
}

// ClaimReviews takes on some that are due. Two nodes may run the same one, which does no harm.
func (q *Queue) ClaimReviews(ctx context.Context, most int) (reviews []*Review, err error) {
	p := postgres.NewPipe(q.db.WithContext(ctx))
	p.Queue(noWaitForDisk)
	postgres.Select(p, &reviews, `
		UPDATE reviews SET due_at = now() + $1 WHERE ctid = ANY(ARRAY(
			SELECT ctid FROM reviews WHERE due_at <= now() ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED))
		RETURNING *`, q.leaseTime, most)
	err = p.Flush()
	return reviews, err
}

// Review runs a review, and ends it unless another has been called for since.
func (q *Queue) Review(ctx context.Context, cfg *config.Config, r *Review) error {
	ds := Deliveries{DB: q.db.WithContext(ctx), Config: cfg, Key: q.key}
	woken, err := ds.review(r.EntityKey)
	for _, system := range woken {
		q.wake(system)
	}
	if err == nil && len(cfg.Tables) > 0 {
		err = rows.Review(ds.DB, r.EntityKey)
	}
	if err != nil {
		return err
	}
	p := postgres.NewPipe(ds.DB)
	p.Queue(noWaitForDisk)
	p.Queue(`DELETE FROM reviews WHERE entity_key = $1 AND (due_at = $2) IS TRUE`, r.EntityKey, r.DueAt)
	return p.Flush()
}

// review gives the systems in whose lanes it has put work.
func (ds Deliveries) review(entity uuid.UUID) (woken []string, err error) {
	// A mark only rises, so a letter that one has overtaken has nothing more to learn, unless a correction or a link does its work.
	var ids []int64
	const isLinked = `EXISTS (SELECT FROM links WHERE entity_key = @entity AND undone_at IS NULL)`
	err = ds.DB.Raw(`
		SELECT id FROM deliveries WHERE entity_key = @entity AND `+outOfLane+` AND (
			EXISTS (SELECT FROM corrections WHERE entity_key = @entity AND decided_at > deliveries.finished_at) OR `+isLinked+` OR NOT EXISTS (
				SELECT FROM dead_letters WHERE delivery_id = deliveries.id AND closed_at IS NULL AND superseded_by->>'code' = 'overtaken_by'))
		UNION SELECT head.id FROM lanes, LATERAL (SELECT id FROM `+ofLane+`) AS head WHERE lanes.entity_key = @entity AND `+isLinked+`
		ORDER BY id`, map[string]any{"entity": entity}).Scan(&ids).Error
	review := func(env flow.Env, work flow.Work) (flow.Result, error) { return flow.Review(env, work), nil }
	for _, id := range ids {
		result, err := ds.Amend(id, review)
		if err == nil && result.Changes.LetterAction != "" && len(result.Work.Memory.Links) > 0 { // back in its lane, it may pass by the link
			woken = append(woken, result.Work.Delivery.System)
			result, err = ds.Amend(id, review)
		}
		if err != nil {
			return woken, err
		}
		if !result.Changes.None {
			woken = append(woken, result.Work.Delivery.System)
		}
	}
	return woken, err
}

// ReviewNow is for a person's action, whose page should show what followed from it. A worker sees to whatever this leaves.
func (ds Deliveries) ReviewNow(entity uuid.UUID) {
	if postgres.SQLTx(ds.DB) == nil {
		_, _ = ds.review(entity)
	}
}

// AwaitReviews gives the reviews that are under way a moment to end, so that a list of dead letters is up to date.
func AwaitReviews(db *gorm.DB) error { return await(db.Table("reviews"), 100*time.Millisecond) }

// AwaitReview is for a page about one entity, and so can afford more patience.
func AwaitReview(db *gorm.DB, entity uuid.UUID) error {
	return await(db.Table("reviews").Where("entity_key = ?", entity), time.Second)
}

func await(reviews *gorm.DB, patience time.Duration) error {
	const pause = 2 * time.Millisecond
	underWay := reviews.Select("true").Limit(1).Session(&gorm.Session{})
	for giveUp := time.Now().Add(patience); time.Now().Before(giveUp); time.Sleep(pause) {
		var found bool
		if err := underWay.Scan(&found).Error; err != nil || !found {
			return err
		}
	}
	return nil
}
