package drill

import (
	"context"
	"errors"
	"testing"

	"relevo/models"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func refused(t *testing.T, err error, code models.Code) {
	t.Helper()
	if refusal, ok := errors.AsType[*models.Refusal](err); !ok || !refusal.Reason.Has(code) {
		t.Errorf("got %v, want a refusal for %s", err, code)
	}
}

func TestAManagerStartsOneSetAtATime(t *testing.T) {
	t.Parallel()
	db, ctx, manager := pgtest.DB(t), t.Context(), models.Actor{Name: "ana@example.com", Role: models.Manager}
	b := &Board{Run: func(ctx context.Context, _ []string, _ func(Report)) error {
		<-ctx.Done()
		return ctx.Err()
	}}

	refused(t, b.Start(ctx, db, models.Actor{Role: models.Support}, ""), models.RoleNeeded)
	refused(t, b.Start(ctx, db, manager, "flood"), models.NoSuchThing)
	refused(t, (&Board{Obstacle: models.Because(NoPostgres)}).Start(ctx, db, manager, ""), NoPostgres)
	refused(t, b.SetFault(ctx, db, manager, "erp", "down"), models.NoSuchThing) // this is no demo
	if err := b.Start(ctx, db, manager, ""); err != nil {
		t.Fatal(err)
	}
	refused(t, b.Start(ctx, db, manager, "killed"), UnderWay)

	b.Stop()
	if status := b.Status(); status.Running || status.Trouble == "" || status.Obstacle != nil {
		t.Errorf("after a stop, the board is %+v", status)
	}
	var records []models.AuditRecord
	if err := db.Find(&records).Error; err != nil || len(records) != 1 || records[0].Actor != manager.Name {
		t.Errorf("the audit log has %+v (%v), want the one start", records, err)
	}
}

func TestADrillPassesOnlyWithAllFourAspects(t *testing.T) {
	t.Parallel()
	var report Report
	for _, aspect := range Aspects {
		if report.End(nil); report.State != Failed {
			t.Errorf("it passed with %s unchecked", aspect)
		}
		report.Steps = append(report.Steps, Step{Aspect: aspect, Expected: "1", Found: "1"})
	}
	if report.End(nil); report.State != Passed {
		t.Error("it failed with every check as expected")
	}
	if report.End(context.Canceled); report.State != Failed {
		t.Error("it passed although it was cut short")
	}
}
