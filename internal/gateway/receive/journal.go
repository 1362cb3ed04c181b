package receive

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/access/mask"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/queue"
	"relevo/models"
)

const journalDelay = 250 * time.Millisecond

// journal keeps what the dashboard tells of requests that leave no event. It
// writes a few times a second at most, and one row for each source and reason,
// so a flood costs neither storage nor the receiver's connections.
type journal struct {
	db  *gorm.DB
	log *slog.Logger

	writing    sync.Mutex
	mu         sync.Mutex
	due        bool
	rejections map[string]*models.Rejection
	uses       map[string]*models.SecretUse
}

func (j *journal) noteRejection(request Request, rejection *Rejection) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.schedule()
	key := request.Source + " " + string(rejection.Reason.Code)
	row := &models.Rejection{
		Source: request.Source, Code: rejection.Reason.Code, Reason: new(mask.Masker).Reason(rejection.Reason), Status: rejection.Status,
		Address: request.Address.String(), CorrelationID: request.Correlation, Count: 1, LastAt: time.Now(),
	}
	if earlier := j.rejections[key]; earlier != nil {
		row.Count += earlier.Count
	}
	j.rejections[key] = row
}

func (j *journal) noteSecret(source string, digest []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.schedule()
	j.uses[source+string(digest)] = &models.SecretUse{Source: source, Digest: digest, UsedAt: time.Now()}
}

func (j *journal) schedule() {
	if !j.due {
		j.due, j.rejections, j.uses = true, map[string]*models.Rejection{}, map[string]*models.SecretUse{}
		time.AfterFunc(journalDelay, j.flush)
	}
}

func (j *journal) flush() {
	j.writing.Lock()
	defer j.writing.Unlock()
	j.mu.Lock()
	due, rejections, uses := j.due, inKeyOrder(j.rejections), inKeyOrder(j.uses)
	j.due = false
	j.mu.Unlock()
	if !due {
		return
	}

	var tallies models.Tallies
	for _, r := range rejections {
		tallies.Add(models.Tally{Kind: models.TallyRejected, Subject: r.Source, Count: r.Count})
		if r.Code == models.CameWhileStopped {
			tallies.Add(models.Tally{Kind: models.TallyStopped, Subject: r.Source, Count: r.Count})
		}
		j.log.Warn("requests were rejected", "source", r.Source, "reason", r.Code, "count", r.Count, "correlation_id", r.CorrelationID)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	db := j.db.WithContext(ctx)
	addUp := clause.OnConflict{
		Columns: []clause.Column{{Name: "source"}, {Name: "code"}},
		DoUpdates: append(clause.AssignmentColumns(strings.Fields("reason status address correlation_id last_at")),
			clause.Assignment{Column: clause.Column{Name: "count"}, Value: gorm.Expr(`excluded.count + CASE
				WHEN rejections.code = ? AND rejections.last_at < (SELECT created_at FROM pauses WHERE kind = 'receiver') THEN 0
				ELSE rejections.count END`, models.CameWhileStopped)}),
	}
	p := postgres.NewPipe(db)
	queue.Count(p, tallies)
	err := p.Flush()
	if err == nil && len(uses) > 0 {
		err = db.Clauses(clause.OnConflict{UpdateAll: true}).Create(uses).Error
	}
	if err == nil && len(rejections) > 0 {
		err = db.Clauses(addUp).Create(rejections).Error
	}
	if err != nil {
		j.log.Debug("the receiver's notes were not written", "error", err)
	}
}

func inKeyOrder[R any](rows map[string]*R) (ordered []*R) {
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		ordered = append(ordered, rows[key])
	}
	return ordered
}
