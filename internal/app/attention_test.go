package app_test

import (
	"strings"
	"testing"
	"time"

	"relevo/internal/access/auth"
	"relevo/models"
	. "relevo/test/apptest"
)

const watched = Shop + `      milestones: {paid: .order.paid}
systems: {erp: {url: '${ERP}', retry: {first: 1h, max: 1h}, breaker: {failures: 1, cooldown: 4m}}}
flows: {orders: {source: shop, steps: [{name: create, system: erp, path: /orders, repeatable: false}]}}
deadlines: {ship: {entity: order, reach: shipped, of: paid, within: 48h}}
`

const calm = "Nothing needs a person"

func TestNoPageIsCalmWhileSomethingNeedsAPerson(t *testing.T) {
	r := New(t)
	r.System("ERP", nil)
	r.Start(watched)
	admin := signedIn(r, "boss@example.com", models.Admin)
	shows := func(texts ...string) {
		t.Helper()
		for _, path := range []string{"/", "/dead-letters"} {
			r.Await(path+" to show "+texts[0], func() bool {
				r.Must(r.Node.Alerts.Check(t.Context()))
				return strings.Contains(admin.get(path).page, texts[0])
			})
			Contains(t, path, admin.page, texts...)
			Equal(t, path+" is calm", strings.Contains(admin.page, calm), texts[0] == calm)
		}
	}
	shows(calm)
	for path, want := range map[string]string{
		"/sources/shop": "are paused", "/flows/orders": "The flow “Orders” is paused", "/systems/erp": "The ERP is paused",
	} {
		r.API(models.Admin, "POST "+path+"/pause", "")
		shows(want)
		r.API(models.Admin, "POST "+path+"/resume", "")
	}

	r.Do("POST", r.Node.Hooks+"/hooks/shop", nil, []byte("{}"))
	shows("are being turned away")
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	shows(calm)

	admin.post("/receiver/stop")
	for order := range 16 {
		r.Post("shop", Order("created", order, 2))
	}
	shows("Webhooks turned away: 16.", "is not known to retry")
	admin.get("/receiver").is(200, "Webhooks turned away: 16.", "<dd>17</dd>").post("/receiver/start")
	shows(calm)

	r.Exec(`INSERT INTO failing_tasks VALUES ('a-task', 1, now())`)
	shows("is failing: a-task")
	r.Exec(`DELETE FROM failing_tasks`)
	r.Send(strings.Replace(Order("paid", 2, 1), `"total"`, `"paid": "`+time.Now().Add(-49*time.Hour).Format(time.RFC3339)+`", "total"`, 1))
	shows("Orders that are late: 1", `href="/orders?deadline=ship"`, `title="Late"`)
}

func TestASystemsPageSaysWhatIsKnownAndTriesNow(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", Always(Reply{Status: 500}))
	r.Start(watched)
	support := signedIn(r, "ana@example.com", models.Support)
	tryNow := func(texts ...string) {
		t.Helper()
		support.get("/systems").is(200, "Try now").post("/systems/erp/retry").is(200, texts...)
	}
	r.Parks(r.Send(Order("created", 1, 1)), models.OutcomeUnknown)
	support.get("/systems").is(200, "Not sure", "doesn’t know whether it is back")
	Equal(t, "it promises a try", strings.Contains(support.page, "Next try"), false)
	tryNow("the call failed", "Not sure")
	erp.Answer(Always(Reply{Status: 404}))
	tryNow("and it answered", "Working")
	Equal(t, "calls", erp.Routes(), "POST /orders, GET /, GET /")

	erp.Answer(Always(Reply{Status: 401}))
	r.Parks(r.Send(Order("created", 2, 1)), models.Unauthorized)
	support.get("/").is(200, "refused Relevo’s password or key")
	erp.Answer(Always(Reply{Status: 404}))
	tryNow("doesn’t show whether it takes the password", "Locked out")

	erp.Answer(Always(Reply{Status: 429}))
	r.Reload(strings.Replace(watched, "first: 1h, max: 1h", "first: 1m, max: 1m", 1))
	id := r.Send(Order("created", 3, 1))
	r.Await("its pause", func() bool { return r.Delivery(id).Wait == models.WaitRetry })
	support.get("/systems").is(200, "Next try in 4 minutes")
	erp.Answer(nil)
	tryNow("has been sent on its way", "Working")
	r.Ends(id, models.Done)
}

func TestLinksLeadToTheDashboardAndAUsersLanguageIsKept(t *testing.T) {
	r := New(t)
	r.Start(Shop + "public_url: https://hooks.example.com\n")
	admin := signedIn(r, "boss@example.com", models.Admin)
	admin.get("/alerts").is(200, "lead to https://hooks.example.com")
	r.Reload(Shop + "public_url: https://hooks.example.com\ndashboard_url: https://desk.example.com/\n")
	admin.get("/users").post("/users", "email", "new@example.com", "role", "support").is(200, "https://desk.example.com/setup/")
	admin.get("/receiver").is(200, "https://hooks.example.com/hooks/shop")

	languageIs := func(want string) {
		t.Helper()
		got, err := auth.LanguageOf(r.DB, "Boss@example.com")
		r.Must(err)
		Equal(t, "the user's language", got, want)
	}
	signInFrom := func(language string) {
		form := "email=boss@example.com&password=" + strings.ReplaceAll(password, " ", "+")
		headers := map[string]string{"Accept-Language": language, "Content-Type": "application/x-www-form-urlencoded"}
		Equal(t, "signing in", r.Do("POST", r.Node.Address+"/login", headers, []byte(form)).Status, 303)
	}
	signInFrom("de")
	languageIs("")
	signInFrom("es-MX,en;q=0.5")
	languageIs("es")
	admin.get("/?lang=en")
	signInFrom("es")
	languageIs("en")
}
