package link

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/register"
	"relevo/internal/gateway/remote"
	"relevo/internal/gateway/rows"
	"relevo/models"
)

// patience is how long a person is kept waiting for a lookup.
const patience = 8 * time.Second

// Claim is the word that an entity's record is in a system, and what is known for it.
type Claim struct {
	Record    any            // as the lookup found it
	Unchecked *models.Reason // why no lookup has confirmed it

	entity    uuid.UUID
	name      string
	flow      *config.Flow
	step      *config.Step
	effect    config.Effect
	reference string // may be empty, for a step that did happen
	exact     bool   // the reference is spelt as its system spells it

	reason  string
	link    *models.Link
	refusal error
}

// Check weighs a person's word that a letter's step did happen, with a result, as it would a link.
// It may call the system, so it is for outside a transaction. Hold follows it.
func (d Desk) Check(ctx context.Context, inquiry flow.Inquiry, result any) (*Claim, error) {
	event, step := inquiry.Subject.Event, inquiry.Step
	c := &Claim{entity: event.EntityKey, name: event.Entity, flow: inquiry.Flow, step: step, effect: inquiry.Subject.Effect(inquiry.Flow, step)}
	c.reference, _ = step.Reference.Text(result, inquiry.Vars) // the rule refuses a result that lacks one
	return c, d.check(ctx, c, inquiry)
}

// Hold refuses a claim whose id has become another entity's, and lets none take it until the transaction ends.
// It comes before any entity's lock.
func (d Desk) Hold(tx *gorm.DB, c *Claim) error {
	if err := lockReferences(tx); err != nil {
		return err
	}
	return d.refuseTaken(tx, c)
}

func lockReferences(tx *gorm.DB) error { return tx.Exec(`SELECT pg_advisory_xact_lock(0, 9)`).Error }

func (d Desk) check(ctx context.Context, c *Claim, inquiry flow.Inquiry) error {
	db := d.DB.WithContext(ctx)
	c.Unchecked = inquiry.Impossible
	var refusal error
	if c.Unchecked == nil {
		refusal = d.lookUp(ctx, c, inquiry)
	}
	// Whose id it is says more than that it is not this one's.
	if err := cmp.Or(d.refuseTaken(db, c), refusal); err != nil || c.exact {
		return err
	}
	return refuseOdd(db, c)
}

// lookUp refuses only on the system's own word. A lookup that fails must not stop the person who has seen the record.
func (d Desk) lookUp(ctx context.Context, c *Claim, inquiry flow.Inquiry) error {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	vars := inquiry.Vars.With(mapping.TablesVar, rows.Loader(d.DB.WithContext(ctx), d.Config).Tables())
	for i, message := range inquiry.Lookups {
		get := &c.step.Lookup.Gets[i]
		question := remote.Ask(c.step.System, &get.Request, vars)
		question.Message, question.Reads, question.Needed = message, true, true
		call := remote.Call{System: c.step.System, Message: message, Correlation: inquiry.Subject.Event.CorrelationID}
		answer, verdict, err := d.Calls.Read(limited, call, question)
		if err != nil && (limited.Err() == nil || ctx.Err() != nil) {
			return err
		}
		if err != nil || verdict.Reason.Has(models.SystemResting) {
			c.Unchecked = models.Because(models.LookupFailed)
			return nil
		}
		found := remote.Find(answer, question, verdict, get).Proven()
		if found.Meaning != models.MeaningDone {
			_, wiped := call.Wipe(remote.Answer{}, found.Verdict)
			c.Unchecked = models.Because(models.LookupFailed).After(inquiry.Mask(wiped.Reason, found.Data))
			return nil
		}
		if len(found.Records) > 0 {
			return c.match(found)
		}
	}
	return models.Conflict(models.Because(models.RecordNotThere))
}

// match finds the claim's record among those of its entity, and takes the system's spelling of its id.
func (c *Claim) match(found remote.Finding) error {
	var others []string
	for _, record := range found.Records {
		id, _ := c.step.Reference.Text(record, found.Vars) // one that shows none can't gainsay the claim
		if id == "" || c.reference == "" {
			continue
		}
		if id == c.reference || len(found.Records) == 1 && register.Plain(id) == register.Plain(c.reference) {
			c.Record, c.reference, c.exact = record, id, true
			return nil
		}
		others = append(others, mask.Name(id))
	}
	if len(others) > 0 {
		return models.Conflict(models.Because(models.ReferenceOther, "reference", c.shown(), "found", models.Clip(strings.Join(others, ", "), 200)))
	}
	if len(found.Records) == 1 && c.reference == "" {
		c.Record = found.Records[0]
	}
	return nil
}

func (c *Claim) shown() string { return models.Clip(mask.Name(c.reference), 100) }

func (c *Claim) odd() error {
	return models.Invalid(models.Because(models.ReferenceOdd, "reference", c.shown()))
}

// refuseOdd tells a remark from an id: it has no digit, and is several words, or unlike every id that the system has given.
func refuseOdd(db *gorm.DB, c *Claim) error {
	hasDigit := func(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
	if c.reference == "" || hasDigit(c.reference) {
		return nil
	}
	var known []string
	err := db.Raw(`SELECT value FROM (SELECT system, value FROM refs LIMIT 5000) AS few WHERE system = ? LIMIT 50`, c.step.System.Name).Scan(&known).Error
	if err != nil || slices.ContainsFunc(known, func(id string) bool { return !hasDigit(id) }) {
		return err
	}
	if len(known) > 0 || strings.ContainsFunc(c.reference, unicode.IsSpace) || !strings.ContainsFunc(c.reference, unicode.IsLetter) {
		return c.odd()
	}
	return nil
}

// RecentResult is what a step was last answered with, by which to tell the types of its fields. It may be nil.
func RecentResult(db *gorm.DB, step, system string) (result any, err error) {
	var recent []models.Step
	err = db.Raw(`
		SELECT result FROM (SELECT name, system, state, result FROM steps ORDER BY id DESC LIMIT 10000) AS recent
		WHERE name = ? AND system = ? AND state = 'done' AND result IS NOT NULL LIMIT 1`, step, system).Scan(&recent).Error
	if len(recent) > 0 {
		result, _ = mapping.DecodeJSON(recent[0].Result) // the worker wrote it
	}
	return result, err
}
