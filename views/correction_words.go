package views

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"relevo/internal/desk/correction"
	"relevo/models"
	"relevo/views/i18n"
)

// CorrectionPath is the address of a correction's page.
func CorrectionPath(id int64) string { return "/corrections/" + strconv.FormatInt(id, 10) }

var correctionLooks = map[models.CorrectionState]look{
	models.Pending:  {info, "correction"},
	models.Approved: {warn, "running"},
	models.Applied:  {good, "done"},
	models.Failed:   {bad, "dead"},
	models.Rejected: {quiet, "discarded"},
	models.Stale:    {warn, "repeat"},
	models.Obsolete: {quiet, "skipped"},
}

// Exactly spells an amount with all the decimals that it has.
func Exactly(amount decimal.Decimal) string { return amount.StringFixed(max(0, -amount.Exponent())) }

func stake(ctx context.Context, c models.Correction) string {
	if !c.Stake.Valid {
		return ""
	}
	return locale(ctx).Amount(Exactly(c.Stake.Decimal), c.Currency)
}

func correctionName(ctx context.Context, c models.Correction) string {
	if c.Kind == models.Edit {
		return orderName(ctx, models.Event{Entity: c.Entity, Labels: c.Labels})
	}
	return cmp.Or(c.Labels["number"], c.Key)
}

// sideName is a side as a sentence names it.
func sideName(l *i18n.Locale, system string) string {
	if system == "" {
		return l.T("side.file")
	}
	return l.System(i18n.SystemName(system))
}

func sideTitle(l *i18n.Locale, system string) string { return capital(sideName(l, system)) }

func capital(text string) string {
	if l := []rune(text); len(l) > 0 && strings.Contains(text, " ") {
		return strings.ToUpper(string(l[0])) + string(l[1:])
	}
	return text
}

// betweenSides is a message that names both sides.
func betweenSides(l *i18n.Locale, id, truth, copied string, pairs ...string) string {
	text := l.T(id, append(pairs, "truth", sideName(l, truth), "copy", sideName(l, copied))...)
	return capital(strings.NewReplacer(" de el ", " del ", " a el ", " al ").Replace(text))
}

func whatDiffers(l *i18n.Locale, c models.Correction, truth, copied string) string {
	return betweenSides(l, "correction.is_"+string(c.Kind), truth, copied, "count", strconv.Itoa(c.Copies), "author", c.Author)
}

// Changes lists what a correction would change, as "total: 10.00 → 12.00".
func Changes(l *i18n.Locale, c models.Correction) string {
	var changes []string
	for _, d := range c.Differences {
		if d.Differs && (c.Kind == models.Different || c.Kind == models.Edit) {
			changes = append(changes, comparedName(l, d.Field)+": "+models.Clip(orNothing(l, d.Copy), 60)+" → "+models.Clip(orNothing(l, d.Truth), 60))
		}
	}
	return strings.Join(changes, "; ")
}

// comparedName translates the usual names of compared fields.
func comparedName(l *i18n.Locale, name string) string {
	if l.Has("compared." + name) {
		return l.T("compared." + name)
	}
	return strings.TrimPrefix(name, ".")
}

func orNothing(l *i18n.Locale, value *string) string {
	if value == nil {
		return l.T("correction.nothing")
	}
	return *value
}

// tellCorrection says what happened, and what to do next.
func tellCorrection(l *i18n.Locale, p *correction.Proposal) Saying {
	s := Saying{look: correctionLooks[p.State]}
	switch {
	case p.State == models.Pending && p.Kind == models.Edit:
		s.Lead = whatDiffers(l, p.Correction, "", "")
		if p.Note != "" {
			s.More = l.T("action.reason", "reason", p.Note)
		}
	case p.State == models.Pending:
		s.Lead, s.More = whatDiffers(l, p.Correction, p.Truth, p.Copy), betweenSides(l, "correction.prevails", p.Truth, p.Copy)
	default:
		s.Lead, s.More = l.T("correction.now_"+string(p.State)), l.Reason(p.Outcome)
	}
	return s
}

func correctionAdvice(l *i18n.Locale, p *correction.Proposal) string {
	switch {
	case p.Letter != 0:
		return l.T("correction.next_letter")
	case p.Kind == models.Edit, p.Outcome.Has(models.NowAgrees):
		return ""
	case slices.Contains([]models.CorrectionState{models.Failed, models.Stale, models.Rejected}, p.State):
		return l.T("correction.next_" + string(p.State))
	}
	return ""
}

func tellCall(l *i18n.Locale, call correction.Call) string {
	id := "call.writes"
	switch {
	case call.Why.Has(models.StepDeclined):
		id = "call.skips"
	case call.Fails:
		id = "call.fails"
	case call.Spent:
		id = "call.spent"
	case !call.Writes:
		id = "call.reads"
	case call.Method == "DELETE":
		id = "call.deletes"
	case call.Method == "PUT" || call.Method == "PATCH":
		id = "call.changes"
	}
	return about(l, call.System, id, "step", call.Step)
}
