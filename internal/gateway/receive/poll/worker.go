package poll

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

const (
	// After turnTime the job starts afresh, well before River would time it out.
	turnTime = 20 * time.Second
	// longestRest is how soon a worker sees the config of a node that could not wake it.
	longestRest = time.Minute
	heldRest    = time.Second
	// heldSlack is how overdue a pause lets a pass become. Any more would look like falling behind.
	heldSlack = 10 * time.Second
	// For this long, a node that doesn't know a poll leaves it to one that does.
	orphanedAfter = time.Minute
)

var errMoved = errors.New("the pass was cancelled, or another worker has taken the poll further")

// worker takes one step, from the poll as it has just been read.
type worker struct {
	*Service
	db      *gorm.DB
	source  *config.Source
	rules   *config.Poll
	renamed models.Names
	poll    *models.Poll
	running []*models.Pass
	pass    *models.Pass // that it works on
	moment
}

// moment is the database's clock, and what else bears on a step.
type moment struct {
	Now      time.Time
	Held     bool       // by a pause of the source or its system, or by a stop of the receiver
	LostUpTo *time.Time // the end of the last gap
}

func readMoment(db *gorm.DB, source *config.Source) (m moment, err error) {
	err = db.Raw(`
		SELECT clock_timestamp() AS now, (SELECT max(stopped_at) FROM gaps) AS lost_up_to,
			EXISTS (SELECT FROM pauses WHERE (kind, name) IN (('source', ?), ('system', ?), ('receiver', ''))) AS held`,
		source.Name, source.Poll.System.Name).Scan(&m).Error
	return m, err
}

// Work does a source's passes, and snoozes until the next is due.
func (s *Service) Work(ctx context.Context, job *river.Job[jobs.Poll]) error {
	for end := time.Now().Add(turnTime); time.Now().Before(end); {
		source := s.Config().Sources[job.Args.Source]
		if source == nil || source.Poll == nil {
			return s.abandon(ctx, job)
		}
		w := &worker{Service: s, db: s.DB.WithContext(ctx), source: source, rules: source.Poll}
		if err := w.load(); err != nil {
			return err
		}
		rest, err := w.step(ctx)
		if errors.Is(err, errMoved) {
			break
		}
		if err != nil {
			return err
		}
		if rest > 0 {
			return river.JobSnooze(rest)
		}
	}
	return river.JobSnooze(0)
}

// abandon ends the job of a poll that has left the config, or is now under another name.
func (s *Service) abandon(ctx context.Context, job *river.Job[jobs.Poll]) error {
	if successor := s.Config().Source(job.Args.Source); successor != nil && successor.Poll != nil {
		return nil
	}
	if time.Since(job.CreatedAt) < orphanedAfter {
		return river.JobSnooze(time.Second)
	}
	db := s.DB.WithContext(ctx)
	poll, _, err := find(db, job.Args.Source)
	if err != nil {
		return err
	}
	return cancel(db.Where("poll_id = ? AND saved_at < ?", poll.ID, time.Now().Add(-orphanedAfter))).Error
}

func (w *worker) load() (err error) {
	if w.poll, w.running, err = find(w.db, w.source.Name); err != nil {
		return err
	}
	if w.poll.ID == 0 { // the node could not adopt its config
		err = w.db.Transaction(func(tx *gorm.DB) (err error) {
			w.poll, w.running, err = lock(tx, w.source)
			return err
		})
	}
	if err != nil {
		return err
	}
	if w.renamed, err = models.LoadRenamed(w.db); err != nil {
		return err
	}
	w.moment, err = readMoment(w.db, w.source)
	return err
}

// step does the next thing that there is to do, or says how long there will be none.
func (w *worker) step(ctx context.Context) (rest time.Duration, err error) {
	poll := w.poll
	dueIn := longestRest
	if poll.DueAt != nil {
		dueIn = min(poll.DueAt.Sub(w.Now), longestRest)
	}
	switch {
	case adopt(poll, w.source, w.Now):
		return 0, w.commit(nil)
	case dueIn > 0 && len(w.running) == 0:
		return dueIn, nil
	case w.Held && dueIn < -heldSlack:
		poll.DueAt = &w.Now
		return 0, w.commit(nil)
	case w.Held:
		return heldRest, nil
	case dueIn <= 0 && !slices.ContainsFunc(w.running, readsChanges):
		w.pass = &models.Pass{PollID: poll.ID, Kind: models.PassChanges, State: models.PassRunning, StartedAt: w.Now}
		w.begin()
		return 0, w.commit(nil)
	}
	w.pass = inTurn(w.running)
	if w.pass.Progress.Rules != w.rules.Rules { // an edit may have changed what its cursor means
		w.begin()
		return 0, w.commit(nil)
	}
	return 0, w.read(ctx)
}

func readsChanges(pass *models.Pass) bool { return pass.Kind == models.PassChanges }

// inTurn picks the pass that has waited longest. Those that read changes go one after another.
func inTurn(running []*models.Pass) (next *models.Pass) {
	firstOfChanges := slices.IndexFunc(running, readsChanges)
	for i, pass := range running {
		if (!readsChanges(pass) || i == firstOfChanges) && (next == nil || pass.SavedAt.Before(next.SavedAt)) {
			next = pass
		}
	}
	return next
}

// commit does some work and saves the poll and the pass with it, unless either has moved since they were read.
func (w *worker) commit(work func(*postgres.Pipe) error) error {
	return w.Transact(w.db, func(p *postgres.Pipe) error {
		var now time.Time
		revision, state := w.poll.Revision, models.PassRunning
		p.Scan([]any{&revision, &now}, `SELECT revision, clock_timestamp() FROM polls WHERE id = $1 FOR NO KEY UPDATE`, w.poll.ID)
		if w.pass != nil && w.pass.ID != 0 {
			p.Scan([]any{&state}, `SELECT state FROM passes WHERE id = $1 FOR UPDATE`, w.pass.ID)
		}
		if err := p.Flush(); err != nil {
			return err
		}
		if revision != w.poll.Revision || state != models.PassRunning {
			return errMoved
		}
		if w.pass != nil {
			w.pass.SavedAt = now
		}
		if work != nil {
			if err := work(p); err != nil {
				return err
			}
		}
		w.poll.Revision++
		if err := p.DB().Save(w.poll).Error; err != nil || w.pass == nil {
			return err
		}
		return p.DB().Save(w.pass).Error
	})
}
