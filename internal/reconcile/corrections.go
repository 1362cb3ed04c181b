package reconcile

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"relevo/internal/audit"
	"relevo/internal/config"
	"relevo/internal/deadletter"
	"relevo/internal/deliver"
	"relevo/internal/mapping"
	"relevo/internal/mask"
	"relevo/internal/paging"
	"relevo/internal/receive"
	"relevo/models"
)

// Filter picks corrections. A field that is left empty picks all.
type Filter struct {
	ID, RunID      int64
	State          models.CorrectionState
	Kind           models.CorrectionKind
	Reconciliation string
	Key, Entity    string
	EntityKey      uuid.UUID
	From, To       time.Time // of the proposal
}

func (f Filter) scope(db *gorm.DB) *gorm.DB {
	query := db.Model(&models.Correction{})
	for _, condition := range []struct {
		applies bool
		sql     string
		arg     any
	}{
		{f.ID != 0, "id = ?", f.ID}, {f.RunID != 0, "run_id = ?", f.RunID},
		{f.State != "", "state = ?", f.State}, {f.Kind != "", "kind = ?", f.Kind},
		{f.Reconciliation != "", "reconciliation = ?", f.Reconciliation}, {f.Key != "", "key_hash = ?", models.Hash(f.Key)},
		{f.Entity != "", "entity_key = ?", models.EntityKey(f.Entity)}, {f.EntityKey != uuid.Nil, "entity_key = ?", f.EntityKey},
		{!f.From.IsZero(), "created_at >= ?", f.From}, {!f.To.IsZero(), "created_at < ?", f.To},
	} {
		if condition.applies {
			query = query.Where(condition.sql, condition.arg)
		}
	}
	return query
}

// Corrections reads a page of corrections, newest first, masked and without their data.
func (s *Service) Corrections(ctx context.Context, filter Filter, request paging.Request) (paging.Page[models.Correction], error) {
	page, err := pageByID(filter.scope(s.DB.WithContext(ctx)), request, func(c models.Correction) int64 { return c.ID })
	for i := range page.Items {
		maskCorrection(&page.Items[i], s.masker(s.DB.WithContext(ctx), &page.Items[i]))
	}
	return page, err
}

func pageByID[T any](query *gorm.DB, request paging.Request, id func(T) int64) (paging.Page[T], error) {
	if request.Cursor != "" {
		before, err := strconv.ParseInt(request.Cursor, 10, 64)
		if err != nil {
			return paging.Page[T]{}, paging.Invalid("cursor")
		}
		query = query.Where("id < ?", before)
	}
	return paging.Find(query.Order("id DESC"), request.Limit, func(last T) string { return strconv.FormatInt(id(last), 10) })
}

// masker knows the private values of all the data that a correction holds.
func (s *Service) masker(db *gorm.DB, c *models.Correction) *mask.Masker {
	var source *config.Source
	asEvents := [][]byte{c.Record}
	if flow := s.Config().Flows[c.Flow]; flow != nil {
		source = flow.Source
	} else if c.LetterID != nil {
		var name string
		db.Model(&models.DeadLetter{}).Select("source").Where("id = ?", *c.LetterID).Scan(&name) // without it, the usual fields are still masked
		source = s.Config().Sources[name]
	} else if of := s.Config().Reconciliations[c.Reconciliation]; of != nil {
		// A kind with no fix has no event, so its data is put as another kind's would be.
		for _, fix := range of.Fixes {
			for _, record := range append(decodedList(c.CopyRecord), decoded(c.Record)) {
				event, _ := fix.Event.One(record, mapping.Vars{"$key": c.Key})
				asEvents, source = append(asEvents, mapping.Encode(event)), fix.Flow.Source
			}
		}
	}
	masker := mask.ForEvent(source, models.EventBody{Body: c.Body})
	for _, body := range asEvents {
		masker.Learn(source, models.EventBody{Body: body})
	}
	masker.Value(decoded(c.CopyRecord))
	return masker
}

func maskCorrection(c *models.Correction, masker *mask.Masker) {
	c.Differences = slices.Clone(c.Differences)
	for i, d := range c.Differences {
		shown := &c.Differences[i]
		shown.Truth, shown.Copy = masker.Field(d.Field, d.Truth), masker.Field(d.Field, d.Copy)
		if shown.Truth != nil && shown.Copy != nil && (*shown.Truth == mask.Hidden || *shown.Copy == mask.Hidden) {
			shown.Truth, shown.Copy = new(mask.Hidden), new(mask.Hidden) // what is private on one side is on the other
		}
	}
	c.Key, c.Entity = masker.Text(c.Key), masker.Text(c.Entity)
	c.Body, c.Record, c.CopyRecord = nil, nil, nil
}

// Waiting finds the pending correction of a record by its key or its number. It gives 0 for none.
func (s *Service) Waiting(ctx context.Context, text string) (id int64, err error) {
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(models.Clean(text)), "#"))
	err = Filter{State: models.Pending}.scope(s.DB.WithContext(ctx)).Select("id").
		Where("kind <> 'edit' AND lower(?) IN (lower(ltrim(key, '#')), lower(ltrim(labels->>'number', '#')))", text).Limit(1).Scan(&id).Error
	return id, err
}

// Stake is the money that pending corrections are about, in one currency.
type Stake struct {
	Currency string
	Amount   decimal.Decimal
	Count    int64
}

// Stakes adds up the pending corrections that a filter picks.
func (s *Service) Stakes(ctx context.Context, filter Filter) (stakes []Stake, err error) {
	filter.State = models.Pending
	err = filter.scope(s.DB.WithContext(ctx)).Select("currency, sum(stake) AS amount, count(*) AS count").
		Where("stake IS NOT NULL").Group("currency").Order("count DESC, currency").Scan(&stakes).Error
	return stakes, err
}

// Proposal is a correction with all that a manager needs to decide, masked.
type Proposal struct {
	models.Correction
	Truth, Copy string // the systems' names
	Calls       []Call
	Obstacle    *models.Reason // why this reader can't approve it
	Letter      int64          // an open dead letter of its entity, which may be why
	Traced      bool           // Relevo has had an event about its entity
	Revealed    bool
}

// Call is a request that approval would lead to.
type Call struct {
	System, Step string
	Writes       bool
	Spent        bool // it has been made once, and won't be again
	Why          *models.Reason
	Fails        bool
	Awaits       []string
	Method       string
	Target, Body string
}

// Proposal reads one correction. revealFor is a manager's reason to see it unmasked, if they have given one.
func (s *Service) Proposal(ctx context.Context, by models.Actor, id int64, revealFor *string) (*Proposal, error) {
	db, cfg, p := s.DB.WithContext(ctx), s.Config(), &Proposal{Revealed: revealFor != nil}
	c := &p.Correction
	if err := db.Where("id = ?", id).Take(c).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		return nil, models.NotFound()
	} else if err != nil {
		return nil, err
	}
	masker := s.masker(db, c)
	if p.Revealed {
		if err := by.Need(models.Manager); err != nil {
			return nil, err
		}
		record := models.AuditRecord{Action: "correction.reveal", Subject: strconv.FormatInt(id, 10), EntityKey: &c.EntityKey, Reason: *revealFor}
		if err := audit.Record(db, by, record); err != nil {
			return nil, err
		}
		masker = mask.Revealing(models.EventBody{})
	}

	if of := cfg.Reconciliations[c.Reconciliation]; of != nil {
		truth, copied := sidesOf(of)
		p.Truth, p.Copy = truth.name(), copied.name()
	}
	if refusal, refused := errors.AsType[*models.Refusal](ApprovalObstacle(cfg, by, c)); refused {
		p.Obstacle = refusal.Reason
	}
	err := s.addCalls(ctx, cfg, p, masker)
	if refusal, refused := errors.AsType[*models.Refusal](err); refused {
		p.Obstacle, err = refusal.Reason, nil
	}
	if err == nil {
		err = db.Raw(`SELECT EXISTS (SELECT FROM events WHERE entity_key = ?)`, c.EntityKey).Scan(&p.Traced).Error
	}
	if err == nil && (c.State == models.Failed || c.State == models.Pending && c.Kind != models.Edit) {
		err = db.Model(&models.DeadLetter{}).Select("id").Where("entity_key = ? AND state = 'open'", c.EntityKey).Order("id DESC").Limit(1).Scan(&p.Letter).Error
	}
	maskCorrection(c, masker)
	return p, err
}

func (s *Service) addCalls(ctx context.Context, cfg *config.Config, p *Proposal, masker *mask.Masker) (err error) {
	c := &p.Correction
	var rehearsals []deliver.Rehearsal
	var freed []*config.Step
	switch fix := fixOf(cfg, c); {
	case c.State != models.Pending:
	case c.Kind == models.Edit:
		rehearsals, err = deadletter.Desk{DB: s.DB, Key: s.Key, Config: cfg}.PreviewEdit(ctx, c)
	case fix != nil && c.Obstacle == nil:
		arrival, _ := receive.AsCorrection(fix.Flow, decoded(c.Body), c.Entity) // what it can't read, approval reports
		rehearsals = make([]deliver.Rehearsal, 1)
		rehearsals[0], err = deliver.Preview(s.DB.WithContext(ctx), s.Key, fix.Flow, &arrival.Event, &arrival.Body)
		if c.Kind == models.Missing && !c.FromUpload {
			freed = stepsToFree(cfg.Reconciliations[c.Reconciliation], fix, c, arrival)
		}
	}
	for _, rehearsal := range rehearsals {
		for _, r := range rehearsal.Calls {
			call := Call{
				System: r.Step.System.Name, Step: r.Step.Name, Writes: !r.Step.Read, Spent: r.Spent && !slices.Contains(freed, r.Step),
				Why: masker.Reason(r.Why), Fails: r.Failed(), Awaits: r.Awaits,
			}
			if m := r.Message; m.Request != nil {
				call.Method, call.Target = m.Method, masker.Target(m.Show(m.Target))
				call.Body = masker.Body(m.Headers["Content-Type"], []byte(m.Show(string(m.Body))))
			}
			p.Calls = append(p.Calls, call)
		}
	}
	return err
}

// Check is a reconciliation that has a record for an entity.
type Check struct {
	Reconciliation, Key string
}

// ChecksOf finds the records that an entity stands for, by its name or else by its latest event.
func (s *Service) ChecksOf(ctx context.Context, entity uuid.UUID) (checks []Check, err error) {
	if len(s.names()) == 0 {
		return nil, nil
	}
	var last struct {
		Entity, ContentType string
		Body                []byte
	}
	err = s.DB.WithContext(ctx).Raw(`SELECT entity, content_type, body FROM events LEFT JOIN event_bodies ON event_id = id
		WHERE entity_key = ? ORDER BY id DESC LIMIT 1`, entity).Scan(&last).Error
	data, _ := mapping.Decode(last.ContentType, last.Body) // then only its name can tell
	for _, name := range s.names() {
		of := s.Config().Reconciliations[name]
		if of == nil || of.Entity == nil || of.Copy.Upload != nil {
			continue
		}
		if key := keyOf(of, last.Entity, data); key != "" {
			checks = append(checks, Check{name, key})
		}
	}
	return checks, err
}
