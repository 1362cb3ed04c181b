package views

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"relevo/internal/overview"
	"relevo/internal/paging"
	"relevo/internal/provider"
	"relevo/internal/trace"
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
		ids("role.", models.Roles, ""),
		ids("state.", models.States, ""),
		ids("standing.", models.States, ""),
		ids("letter_state.", slices.Collect(maps.Keys(letterLooks)), ""),
		ids("cause.", models.Causes, "", ".sentence", ".group", ".advice"),
		ids("wait.", trace.WaitKinds, ""),
		ids("health.", overview.Healths, "", ".sentence"),
		ids("bulk.", models.BulkKinds, "", ".title", ".effect", ".done"),
		ids("action.bulk_action.", models.BulkKinds, ""),
		ids("bulk_state.", slices.Collect(maps.Keys(bulkLooks)), ""),
		ids("bulk.progress_", slices.Collect(maps.Keys(bulkLooks)), ""),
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
