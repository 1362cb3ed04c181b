// Package rehearsal says what a draft of the config would have made of the stored events. It sends nothing and changes nothing.
//
// Each event is run twice, under the running version and under the draft, and the two runs are compared. What really
// happened only supplies the answers and the memory. So whatever a history holds that a run can't repeat, such as a
// timeout, a person's word or an older config, is the same on both sides, and never passes for a change.
package rehearsal

import (
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/names"
	"relevo/internal/gateway/rows"
	"relevo/models"
)

// DefaultSince is how far back a rehearsal goes.
const DefaultSince = 7 * 24 * time.Hour

// Plan is what to rehearse. Both configs have stand-ins for their secrets.
type Plan struct {
	DB             *gorm.DB // carries the context
	Key            *secret.Key
	Running, Draft *config.Config
	Since          time.Time
	Progress       func(models.RehearsalReport) error // is called after each batch
}

// A side is one of the two configs, with what its runs go by.
type side struct {
	flow.Env
	names   models.Names
	blocked names.Blocked
	rows    mapping.Loader
}

func (p Plan) open(cfg *config.Config) (s *side, err error) {
	s = &side{rows: rows.Remembering(p.DB, cfg)}
	s.names, s.blocked, err = names.Foresee(p.DB, cfg)
	s.Env = flow.Env{Config: cfg, Key: p.Key, Conditions: &flow.Conditions{Names: s.names}, Random: func() uint64 { return 0 }}
	return s, err
}

// source finds one by any name that it has had. It is nil if the config has none.
func (s *side) source(name string) *config.Source {
	for _, kin := range s.names.Kin(models.SourceName, name) {
		if source := s.Config.Source(kin); source != nil {
			return source
		}
	}
	return nil
}

// rehearser holds no more than one batch of events, and the report.
type rehearser struct {
	db             *gorm.DB
	running, draft *side
	report         *report
	met            map[models.RehearsalPlace]bool // the sources and steps whose rules some event has tried
	newKeys        map[keyOf]firstUse
}

// Run rehearses the events that have come since a time. Of older ones, it only says which open dead letters would be mended.
func (p Plan) Run() (_ models.RehearsalReport, err error) {
	r := &rehearser{db: p.DB, report: newReport(p.Running.Version), met: map[models.RehearsalPlace]bool{}, newKeys: map[keyOf]firstUse{}}
	if r.running, err = p.open(p.Running); err != nil {
		return r.report.RehearsalReport, err
	}
	if r.draft, err = p.open(p.Draft); err != nil {
		return r.report.RehearsalReport, err
	}
	history, err := openHistory(p.DB, p.Since)
	r.report.Total = history.Total
	for more := true; more && err == nil; {
		if more, err = r.rehearseBatch(history); err == nil {
			err = p.Progress(r.report.RehearsalReport)
		}
	}
	r.noteUntriedRisks()
	return r.report.sorted(), err
}

func (r *rehearser) rehearseBatch(h *history) (more bool, err error) {
	batch, err := h.next()
	for _, stored := range batch {
		if err == nil {
			err = r.rehearse(stored)
		}
	}
	r.report.Read = r.report.Events + r.report.LeftOut
	return len(batch) > 0, err
}

func (r *rehearser) rehearse(stored *past) error {
	switch leftOut := stored.body == nil || stored.isCorrection(); {
	case leftOut && stored.recent:
		r.report.LeftOut++
		return nil
	case leftOut:
		return nil
	case stored.recent:
		r.report.Events++
	}
	if stored.wasSettledByOthers() {
		return nil
	}
	before, err := r.play(r.running, stored, nil)
	if err != nil {
		return err
	}
	after, err := r.play(r.draft, stored, before)
	if err != nil {
		return err
	}
	c := comparison{rehearser: r, stored: stored, before: before, after: after}
	if c.noteMended(); stored.recent {
		c.noteRisks()
		c.noteOutcome()
	}
	return nil
}
