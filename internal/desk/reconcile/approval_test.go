package reconcile_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"relevo/internal/access/auth"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestAnApprovalWithNoVersionIsOnlyForDataThatNeverChanged(t *testing.T) {
	w := newWorld(t, 3)
	w.erp.setTotal("1", "5.00")
	w.erp.setTotal("2", "5.00")
	w.run()
	w.shop.setTotal("1", "900.00")
	w.run()
	w.run()
	both := w.pending("different 1, different 2")
	w.approve(both[1], models.Applied)
	w.decide(models.Manager, both[0], "approve", 409)

	var read struct{ Version string }
	path := fmt.Sprint("/corrections/", both[0].ID)
	w.Must(json.Unmarshal([]byte(w.API(models.Manager, "GET "+path, "").Body), &read))
	Equal(t, "with its version", w.API(models.Manager, "POST "+path+"/approve", `{"version": "`+read.Version+`"}`).Status, 200)
	w.becomes(both[0], models.Applied)
	Equal(t, "the ERP's total", w.erp.byID("1")[0].Total, "900.00")
}

func TestAnUploadWithATokenThatTheApproverMadeIsTheirOwn(t *testing.T) {
	w := newUploadWorld(t)
	w.Token(models.Support)
	token, err := auth.CreateToken(t.Context(), w.DB, models.User{Email: "admin@example.com", Role: models.Admin}.Actor(), "support@example.com")
	w.Must(err)
	w.ended(w.begin(w.uploadWith(token, officeExport)), models.RunComplete)
	c := w.pending("missing 00122, different 00123")[0]
	w.decide(models.Admin, c, "approve", 403)
	w.decide(models.Manager, c, "approve", 200)
}
