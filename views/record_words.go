package views

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"relevo/internal/desk/entity"
	"relevo/internal/desk/entity/trace"
	"relevo/models"
	"relevo/views/i18n"
)

// receivedFirstWithin lets the line of milestones start with the entity's arrival, unless that would put it out of order.
const receivedFirstWithin = time.Minute

var (
	lateLook = look{bad, "waiting"}

	entityLooks = map[models.EntityState]look{
		models.EntityNeedsPerson: stateLooks[models.Dead],
		models.EntityCancelled:   stateLooks[models.Discarded],
		models.EntityWaiting:     stateLooks[models.Waiting],
		models.EntityDone:        stateLooks[models.Done],
	}
	presenceLooks = map[models.Presence]look{
		models.NotDue:   {quiet, "waiting"},
		models.OnItsWay: {info, "running"},
		models.There:    {good, "done"},
		models.NotSure:  {warn, "doubt"},
		models.NotTaken: {bad, "dead"},
		models.Removed:  {quiet, "discarded"},
	}
)

// recordLook is green only for an entity that is in every system that it was bound for.
func recordLook(r *entity.Record) look {
	falls := func(h *entity.Holding) bool { return h.Involved && h.State != models.There }
	if r.State == models.EntityDone && r.LacksChange() {
		return presenceLooks[models.NotSure]
	}
	if r.State == models.EntityDone && (len(r.Where(models.There)) == 0 || slices.ContainsFunc(r.Systems, falls)) {
		return stateLooks[models.Skipped]
	}
	return entityLooks[r.State]
}

// StateName does not say that nothing is pending of an entity whose record lacks a change.
func StateName(l *i18n.Locale, r *entity.Record) string {
	if r.State == models.EntityDone && r.LacksChange() {
		return l.T("entity_state.lacks_change")
	}
	return l.T("entity_state." + string(r.State))
}

func milestoneLook(name string) look {
	switch name {
	case models.Cancelled:
		return entityLooks[models.EntityCancelled]
	case "refunded":
		return stateLooks[models.Compensated]
	}
	return stateLooks[models.Done]
}

func kindIn(l *i18n.Locale, prefix, kind string) string {
	if id := prefix + cmp.Or(strings.TrimSuffix(kind, "s"), "any"); l.Has(id) {
		return l.T(id)
	}
	return l.Name(kind)
}

func kindName(l *i18n.Locale, kind string) string {
	return kindIn(l, "entity.", kind)
}

func kindPlural(l *i18n.Locale, kind string) string {
	return kindIn(l, "entities.", kind)
}

func kindOptions(ctx context.Context, kinds []string) (options []option) {
	for _, kind := range kinds {
		options = append(options, option{kind, kindPlural(locale(ctx), kind)})
	}
	return append(options, option{AllKinds, t(ctx, "orders.all_kinds")})
}

// entityName writes order:1001 as "Order 1001". A number, if there is one, stands in for the id.
func entityName(l *i18n.Locale, name, number string) string {
	kind := models.KindOf(name)
	switch id := strings.TrimPrefix(name, kind+":"); {
	case strings.HasPrefix(name, models.NoticePrefix):
		return l.T("entity.notice") + " " + models.Clip(id[strings.LastIndex(id, "/")+1:], 80)
	case kind != "":
		return kindName(l, kind) + " " + models.Clip(cmp.Or(number, id), 80)
	}
	return models.Clip(cmp.Or(number, name), 80)
}

// RecordName is what a person would call an entity.
func RecordName(l *i18n.Locale, r *entity.Record) string {
	return entityName(l, r.Name, r.Labels["number"])
}

func recordNumber(r *entity.Record) string {
	return models.Clip(cmp.Or(r.Labels["number"], strings.TrimPrefix(r.Name, r.Kind+":")), 80)
}

// MilestoneName is a milestone in the reader's words.
func MilestoneName(l *i18n.Locale, name string) string { return l.Term("milestone.", name) }

func notYet(l *i18n.Locale, milestone string) string {
	return l.T("milestone.not_yet", "milestone", strings.ToLower(MilestoneName(l, milestone)))
}

func milestoneOptions(ctx context.Context, names []string) (options []option) {
	for _, name := range names {
		options = append(options, option{name, MilestoneName(locale(ctx), name)})
	}
	return options
}

func milestoneList(l *i18n.Locale, r *entity.Record, but string) string {
	var names []string
	for _, m := range r.Milestones {
		if m.Name != but {
			names = append(names, MilestoneName(l, m.Name))
		}
	}
	return strings.Join(names, " · ")
}

// awaited names the milestones that some deadlines wait for.
func awaited(l *i18n.Locale, deadlines []entity.Deadline) string {
	var names []string
	for _, d := range deadlines {
		if name := strings.ToLower(MilestoneName(l, d.Reach)); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// Standing says where an entity stands: first that it is cancelled, if it is, and then what is most pressing.
func Standing(l *i18n.Locale, story *trace.Story) Saying {
	var pressing Saying
	switch {
	case story.NeedsPerson():
		pressing = tellLetter(l, story.Open.Letters[0])
	case story.UnderWay():
		pressing = tellWait(l, story.Open.Waits[0])
	default:
		return headline(l, story)
	}
	if story.Record.Cancelled() {
		pressing.Lead = joined(" ", tellCancelled(l, story.Record), pressing.Lead)
	}
	return pressing
}

func tellCancelled(l *i18n.Locale, r *entity.Record) string {
	told := []string{l.T("standing.cancelled", "since", l.Moment(r.ReachedAt(models.Cancelled)))}
	for _, h := range r.Systems {
		if lacksCancellation(h) {
			told = append(told, about(l, h.System, "standing.cancellation_"+string(h.Cancellation)))
		}
	}
	return strings.Join(told, " ")
}

// lacksCancellation reports whether a system holds the entity, and has not confirmed its cancellation.
func lacksCancellation(h *entity.Holding) bool {
	return h.State == models.There && h.Cancellation != "" && h.Cancellation != models.There
}

// headline is what can be said of an entity apart from its open work.
func headline(l *i18n.Locale, story *trace.Story) Saying {
	r, where := story.Record, whereabouts(l, story.Record)
	if late := r.Late(); len(late) > 0 {
		return Saying{l.T("standing.late", "milestones", awaited(l, late), "due", l.Moment(late[0].DueAt)), where, lateLook}
	}
	if slices.ContainsFunc(r.Systems, lacksCancellation) {
		return Saying{tellCancelled(l, r), where, presenceLooks[models.NotSure]}
	}
	if r.Cancelled() {
		return Saying{tellCancelled(l, r), where, entityLooks[models.EntityCancelled]}
	}
	saying := Saying{cmp.Or(where, l.T("standing."+string(story.Latest.State))), whyItEnded(l, story), recordLook(r)}
	if len(r.Where(models.NotSure)) > 0 || r.LacksChange() {
		saying.look = presenceLooks[models.NotSure]
	} else if where != "" && r.State == models.EntityDone {
		saying.Lead += " " + l.T("standing.nothing_pending")
	}
	return saying
}

// whereabouts has a sentence for each thing that is true of some of the entity's systems.
func whereabouts(l *i18n.Locale, r *entity.Record) string {
	var sentences []string
	for _, state := range []models.Presence{models.There, models.NotSure, models.NotTaken, models.Removed, models.OnItsWay} {
		// tellCancelled speaks of the others
		if systems := slices.DeleteFunc(r.Where(state), func(name string) bool { return lacksCancellation(new(r.In(name))) }); len(systems) > 0 {
			for i, name := range systems {
				systems[i] = l.System(name)
			}
			sentences = append(sentences, l.About(systems, "standing."+string(state)))
		}
	}
	for _, h := range r.Systems {
		if h.Abandoned && h.State == models.NotDue {
			sentences = append(sentences, about(l, h.System, "standing.abandoned"))
		}
		if h.HasOldID {
			sentences = append(sentences, about(l, h.System, "standing.old_id"))
		}
		for _, change := range h.Misdirected {
			sentences = append(sentences, about(l, h.System, "standing.misdirected", "flow", l.Flow(change.Flow), "reference", change.Reference))
		}
	}
	return strings.Join(sentences, " ")
}

// whyItEnded tells of the entity's latest event, and of what was left unsent.
func whyItEnded(l *i18n.Locale, story *trace.Story) (why string) {
	latest, state := story.Latest, story.Latest.State
	if state == models.Done && latest.Type != "" && len(story.Record.Milestones) == 0 { // it may have been a cancellation that no rule tells
		why = l.T("standing.latest", "type", l.EventType(latest.Type), "ago", l.Ago(latest.ReceivedAt))
	}
	for _, entry := range story.Timeline {
		switch {
		case !entry.About(story.Record.Key):
		case state != models.Discarded && entry.Reason.Has(models.OnceDiffers): // data was left unsent, although all is done
			why = l.Reason(entry.Reason)
		case state == models.Skipped && entry.Kind == trace.EntrySkipped:
			why = l.Reason(entry.Reason)
		case state == models.Discarded && entry.Letter != nil && entry.Letter.State == models.LetterDiscarded:
			why = l.T("standing.was_discarded") + " " + tellLetter(l, *entry.Letter).String()
		}
	}
	return why
}
