//go:build interop

package interop

import (
	"testing"

	"github.com/chromedp/chromedp"

	"relevo/internal/access/auth"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/apptest/browser"
)

type grants struct {
	ClientCredentials int `json:"client_credentials"`
	RefreshToken      int `json:"refresh_token"`
	Failed            int
	Unauthorized      int
	Writes            int
}

// startProvider starts a node first, since the provider must know its address.
func startProvider(t *testing.T, tokenSeconds string) *trial {
	t.Helper()
	x := newTrial(t, "oauth2")
	x.Env["RELEVO_URL"] = x.Start(Shop).Address
	x.Env["ISSUER_URL"], x.Env["TOKEN_URL"] = x.address, x.address+"/token"
	x.Env["ERP_URL"], x.Env["BOOKS_URL"] = x.address+"/api", x.address+"/api"
	x.Env["CLIENT_ID"], x.Env["CLIENT_SECRET"] = "relevo", "a secret: with +/= and %20"
	x.serve(tokenSeconds)
	x.Env["REFRESH_TOKEN"] = x.Do("GET", x.address+"/consent", nil, nil).Body
	x.Reload(x.recipe())
	return x
}

func (x *trial) deliverOrders(first, last int) {
	x.T.Helper()
	for id := first; id <= last; id++ {
		x.Send(smallOrder(id, "A customer"))
	}
	x.Settle()
	Equal(x.T, "orders done", x.Count("events WHERE state = 'done'"), last)
}

func TestTwoNodesShareTokensAndNeverSpendARefreshTokenTwice(t *testing.T) {
	x := startProvider(t, "3600")
	x.Start(x.recipe())
	for round := 1; round <= 4; round++ {
		x.deliverOrders(20*round-19, 20*round)
		got := read[grants](x, "/stats")
		Equal(t, "401s after the first round", got.Unauthorized > 0, round > 1)
		Equal(t, "grants", got, grants{ClientCredentials: round, RefreshToken: round, Unauthorized: got.Unauthorized, Writes: 40 * round})
		x.Do("POST", x.address+"/expire", nil, nil)
	}
}

func TestATokenIsRenewedWhenItsTimeIsUp(t *testing.T) {
	x := startProvider(t, "3")
	x.deliverOrders(1, 1)
	x.Await("both tokens to run out", func() bool { return x.Count("credentials WHERE expires_at > now() - interval '1 second'") == 0 })
	x.deliverOrders(2, 2)
	Equal(t, "grants", read[grants](x, "/stats"), grants{ClientCredentials: 2, RefreshToken: 2, Writes: 4})
}

func TestAWrongClientSecretIsNamed(t *testing.T) {
	x := startProvider(t, "3600")
	x.Env["CLIENT_SECRET"] = "another secret"
	x.Reload(x.recipe())
	letter := x.Parks(x.Send(smallOrder(1, "A customer")), models.Unauthorized)
	Equal(t, "the cause", letter.Reason.Args["detail"], "invalid_client")
}

func TestAnAdminConsentsInTheBrowserAndAgainWhenThatIsRevoked(t *testing.T) {
	x := startProvider(t, "3600")
	x.Reload(x.recipe("refresh_token: ${REFRESH_TOKEN}", "authorize_url: ${ISSUER_URL}/auth\n        scopes: [openid, offline_access, orders]\n        params: {prompt: login consent}"))
	x.Must(auth.AddUser(t.Context(), x.DB, models.Actor{Name: "test", Role: models.Admin}, "it@example.com", "a long enough password", models.Admin))
	tab := browser.Open(t, x.Node.Address)
	tab.SignIn("it@example.com", "a long enough password")
	consent := func(button string) {
		tab.Go("/systems")
		tab.Click(button)
		tab.Do(chromedp.WaitVisible(chromedp.CSS("input[name=name]")))
		tab.Type("input[name=name]", "finance")
		tab.Enter()
		tab.Shows("Accounting")
	}
	Contains(t, "before", x.API(models.Admin, "POST /systems/books/test", "").Body, `"ok":false`, "has to connect it")
	consent("Connect")
	x.deliverOrders(1, 1)
	x.Do("POST", x.address+"/expire", nil, nil)
	x.deliverOrders(2, 2)

	x.Do("POST", x.address+"/revoke", nil, nil)
	letter := x.Parks(x.Send(smallOrder(3, "A customer")), models.Unauthorized)
	consent("Connect again")
	x.Replay(letter)
	x.deliverOrders(4, 4)
}

func TestSignOnGivesTheRoleOfTheUsersGroup(t *testing.T) {
	x := startProvider(t, "3600")
	signOn := func(name string) *browser.Tab {
		tab := browser.Open(t, x.Node.Address)
		tab.Go("/dead-letters")
		tab.Follow("Use single sign-on")
		tab.Type("input[name=name]", name)
		tab.Enter()
		return tab
	}
	signOn("finance").Shows("Dead letters", "Nothing needs a person")
	Equal(t, "managers", x.Count("users WHERE email = 'finance@example.com' AND role = 'manager'"), 1)
	signOn("warehouse").Shows("in no group")
	Equal(t, "users", x.Count("users"), 1)
}
