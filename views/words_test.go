package views

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/internal/desk/correction"
	"relevo/internal/desk/entity/trace"
	"relevo/internal/desk/health/overview"
	"relevo/internal/desk/reconcile"
	"relevo/internal/gateway/receive/provider"
	"relevo/models"
	"relevo/views/i18n"
)

func ids[T ~string](prefix string, values []T, suffixes ...string) (all []string) {
	for _, value := range values {
		for _, suffix := range suffixes {
			all = append(all, prefix+string(value)+suffix)
		}
	}
	return all
}

// The catalogue's own test cannot see ids that are put together at run time.
func TestEveryStateHasWordsAndALook(t *testing.T) {
	t.Parallel()
	for _, id := range slices.Concat(
		ids("verdict.", models.Verdicts, "", ".means"),
		ids("sign.", models.Signs, ""),
		ids("role.", models.Roles, ""),
		ids("state.", models.States, ""),
		ids("standing.", models.States, ""),
		ids("entity_state.", models.EntityStates, ""),
		ids("presence.", models.Presences, ""),
		ids("milestone.", models.UsualMilestones, ""),
		ids("letter_state.", slices.Collect(maps.Keys(letterLooks)), ""),
		ids("cause.", models.Causes, "", ".sentence", ".group", ".advice"),
		ids("wait.", trace.WaitKinds, ""),
		ids("health.", overview.Healths, "", ".sentence"),
		ids("bulk.", models.BulkKinds, "", ".title", ".effect", ".done"),
		ids("action.bulk_action.", models.BulkKinds, ""),
		ids("bulk_state.", slices.Collect(maps.Keys(bulkLooks)), ""),
		ids("bulk.progress_", slices.Collect(maps.Keys(bulkLooks)), ""),
		ids("pass.state_", slices.Collect(maps.Keys(passLooks)), ""),
		ids("pass.title_", []models.PassKind{models.PassChanges, models.PassPast, models.PassPreview}, ""),
		ids("action.source.poll_", []models.PassKind{models.PassChanges, models.PassPast, models.PassPreview, "cancel"}, ""),
		ids("source.outcome_", outcomeTallies, ""),
		ids("scheme.", slices.DeleteFunc(provider.Names(), func(name string) bool { return provider.All[name].Verify == nil }), ""),
		ids("period.", paging.Periods, ""),
		ids("period.short_", paging.Periods, ""),
		ids("period.start_", paging.Periods, ""),
	) {
		if !i18n.English().Has(id) {
			t.Errorf("the catalogue lacks %s", id)
		}
	}
	if len(stateLooks) != len(models.States) || len(healthLooks) != len(overview.Healths) {
		t.Error("a state has no look")
	}
}

func TestEveryKindOfAttemptCanBeTold(t *testing.T) {
	t.Parallel()
	for meaning := range meaningLooks {
		for _, attempt := range []trace.Attempt{
			{Purpose: models.Send}, {Purpose: models.Send, Writes: true}, {Purpose: models.Send, Writes: true, Undo: true},
			{Purpose: models.Lookup},
		} {
			attempt.Meaning = meaning
			told := Tell(i18n.English(), trace.Entry{Kind: trace.EntryAttempt, System: "erp", Attempt: &attempt})
			if !strings.Contains(told.Lead, "ERP") || told.look.icon == "" {
				t.Errorf("%+v is told as %+v", attempt, told)
			}
		}
	}
}

func TestAnOutageIsFoldedBetweenItsFirstAndLastFailure(t *testing.T) {
	t.Parallel()
	ctx := WithFrame(t.Context(), &Frame{Locale: i18n.English()})
	for failures, want := range map[int][]int{4: {1, 1, 1, 1, 1, 1}, 40: {1, 1, 38, 1, 1}} {
		timeline := []trace.Entry{{At: time.Now()}}
		for range failures {
			timeline = append(timeline, trace.Entry{Attempt: &trace.Attempt{Meaning: models.MeaningUnknown}})
		}
		timeline = append(timeline, trace.Entry{Attempt: &trace.Attempt{Meaning: models.MeaningDone}})

		var got []int
		for _, p := range passages(ctx, timeline) {
			got = append(got, len(p.entries))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d failures: passages of %v, want %v", failures, got, want)
		}
	}
}

func TestAReadNamesItsStepAndIsNotDoneBeforeItsAnswer(t *testing.T) {
	t.Parallel()
	for meaning, want := range map[models.Meaning]string{
		models.MeaningDone:    "Read “products” from Tryton.",
		models.MeaningRefused: "Could not read “products” from Tryton.",
		models.MeaningOpen:    "Sent to Tryton. No answer yet.",
	} {
		entry := trace.Entry{Kind: trace.EntryAttempt, System: "tryton", Step: "products", Attempt: &trace.Attempt{Purpose: models.Send, Meaning: meaning}}
		if got := Tell(i18n.English(), entry).Lead; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryPageHasItsPlaceInTheMenu(t *testing.T) {
	t.Parallel()
	ctx := WithFrame(t.Context(), &Frame{Locale: i18n.English()})
	for path, want := range map[string]string{
		"/": "/", "/events/ev_1": "/events", "/bulk-actions/new": "/dead-letters", "/attempts/7": "/orders", "/impact": "/systems",
	} {
		var items []menuItem
		for _, group := range menu(ctx) {
			items = append(items, group.items...)
		}
		if holders := slices.DeleteFunc(items, func(m menuItem) bool { return !m.holds(path) }); len(holders) != 1 || holders[0].path != want {
			t.Errorf("%s is under %v, want %s", path, holders, want)
		}
	}
}

func TestARunThatGaveUpShowsNoCounts(t *testing.T) {
	t.Parallel()
	ctx := WithFrame(t.Context(), &Frame{Locale: i18n.English()})
	for state, want := range map[models.RunState]bool{models.RunComplete: true, models.RunInconclusive: false, models.RunCancelled: false} {
		var page strings.Builder
		if err := Run(models.Run{State: state}, reconcile.Standing{}, paging.Page[models.Correction]{}).Render(ctx, &page); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{"0 records", "Differing"} {
			if strings.Contains(page.String(), text) != want {
				t.Errorf("a run that is %s: shows %q is %v", state, text, !want)
			}
		}
	}
}

func TestDifferencesAreInTheReadersFormAndStayDifferent(t *testing.T) {
	t.Parallel()
	facts := []config.Fact{{Name: "due", Label: config.Label{"es": "A pagar"}, As: config.AsMoney}}
	l := i18n.Reader(&config.Config{Reconciliations: map[string]*config.Reconciliation{"orders": {Facts: facts}}}, "es")
	for want, d := range map[string][3]string{
		"A pagar: 95,50\u00a0€ → 1.095,50\u00a0€": {"due", "95.5 EUR", "1095.50 EUR"},
		"Estado: confirmado → cancelado":          {"status", "confirmed", "cancelled"},
		"Estado: pagado → paid":                   {"status", "pagado", "paid"},
	} {
		differences := []models.Difference{{Field: d[0], Copy: &d[1], Truth: &d[2], Differs: true}}
		if got := Changes(l, models.Correction{Kind: models.Different, Reconciliation: "orders", Differences: differences}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnAppliedCorrectionDoesNotSayThatTheSidesDiffer(t *testing.T) {
	t.Parallel()
	ctx := WithFrame(t.Context(), &Frame{Locale: i18n.English()})
	differences := []models.Difference{{Field: "total", Truth: new("12"), Copy: new("10"), Differs: true}}
	for state, past := range map[models.CorrectionState]bool{models.Pending: false, models.Applied: true} {
		var page strings.Builder
		proposal := &correction.Proposal{Correction: models.Correction{State: state, Kind: models.Different, Differences: differences}}
		if err := Correction(proposal, nil).Render(ctx, &page); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(page.String(), "As it was") != past || strings.Contains(page.String(), "Differs") == past {
			t.Errorf("a correction that is %s is shown as %s", state, page.String())
		}
	}
}
