package deliver

import (
	"cmp"
	"slices"
	"time"

	"relevo/internal/gateway/names"
	"relevo/models"
)

const longestNameWait = time.Minute

func (b *batch) loadNames() {
	renamed, err := models.LoadRenamed(b.tx)
	b.names = renamed
	b.check(err)
}

// awaitsName holds the delivery at the head of its lane while its source, flow or system
// may be another renamed, whose memory it would go without. It looks again ever less often.
func (j *job) awaitsName(blocked names.Blocked) bool {
	if j.flow == nil || j.flow.Fetches {
		return false
	}
	why := cmp.Or(blocked[models.SourceName][j.flow.Source.Name], blocked[models.FlowName][j.flow.Name], blocked[models.SystemName][j.lane])
	if why != nil {
		j.wait(models.WaitName, why, min(max(j.now.Sub(j.delivery.CreatedAt)/4, pollInterval), longestNameWait))
	}
	return why != nil
}

// awaitsFormerLane makes one lane of those that an entity has under a system's several
// names: the delivery waits while another of them is sending, is held, or has an older head.
func (j *job) awaitsFormerLane() bool {
	others := j.names.Kin(models.SystemName, j.lane)[1:]
	if len(others) == 0 || j.cfg.Systems[j.lane] == nil { // under a name that has gone, it only moves over
		return false
	}
	var lanes []*models.Lane
	var heads []*models.Delivery
	const theirs = ` WHERE lanes.entity_key = ? AND lanes.system = ANY(?)`
	j.check(j.tx.Raw(`SELECT * FROM lanes`+theirs, j.event.EntityKey, models.Array(others)).Scan(&lanes).Error)
	if len(lanes) == 0 {
		return false
	}
	j.check(j.tx.Raw(`SELECT head.* FROM lanes, LATERAL (`+headOfLane+`) head`+theirs, j.event.EntityKey, models.Array(others)).Scan(&heads).Error)
	waits := slices.ContainsFunc(lanes, j.isHeld) || slices.ContainsFunc(heads, func(head *models.Delivery) bool {
		isOlder := cmp.Or(head.Position().Compare(j.delivery.Position()), cmp.Compare(head.ID, j.delivery.ID)) < 0
		return head.State == models.Running || isOlder
	})
	if waits {
		j.wait(models.WaitLane, nil, time.Second)
	}
	return waits
}

// repeatsFormerKey skips an event that came under a source's new name before `was`
// said whose keys to hold it against, if it had come under the old name too.
func (j *job) repeatsFormerKey() bool {
	source := j.names.Find(models.SourceName, j.event.Source)
	if source == nil || j.event.ReceivedAt.After(*source.JoinedAt) {
		return false
	}
	var first models.EventID
	j.check(j.tx.Raw(`
		SELECT former.event_id FROM idempotency_records former JOIN idempotency_records own USING (key_hash, fingerprint)
		WHERE key_hash = ? AND own.source = ? AND former.source = ANY(?) AND former.event_id < own.event_id LIMIT 1`,
		j.event.KeyHash, j.event.Source, models.Array(j.names.Kin(models.SourceName, j.event.Source)[1:])).Scan(&first).Error)
	if first != 0 {
		j.close(models.Skipped, models.Because(models.AlreadyReceived, "first", first.String()))
	}
	return first != 0
}
