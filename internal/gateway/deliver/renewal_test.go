package deliver_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

// strictIssuer gives no token while its last one is good.
type strictIssuer struct {
	tooEarly Reply

	mu      sync.Mutex
	issued  int
	expires time.Time
}

func (i *strictIssuer) token(Call) Reply {
	i.mu.Lock()
	defer i.mu.Unlock()
	if time.Now().Before(i.expires) {
		return i.tooEarly
	}
	i.issued, i.expires = i.issued+1, time.Now().Add(600*time.Second)
	return Reply{
		Body:    fmt.Sprintf(`{"access_token": "access-%d", "token_type": "bearer", "expires_in": 600}`, i.issued),
		Headers: map[string]string{"Content-Type": "application/json"},
	}
}

func (i *strictIssuer) api(c Call) Reply {
	i.mu.Lock()
	defer i.mu.Unlock()
	if time.Now().After(i.expires) || c.Header.Get("Authorization") != fmt.Sprint("Bearer access-", i.issued) {
		return Reply{Status: 401}
	}
	return Reply{}
}

func (i *strictIssuer) age(by time.Duration) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.expires = i.expires.Add(-by)
}

func TestATokenIsUsedUntilItEndsIfItsEarlyRenewalFails(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		tooEarly Reply
		revoked  bool // the token ends with a 401, before its time
		calls    int
	}{
		"refused":          {tooEarly: Reply{Status: 400, Body: `{"error": "token_still_valid"}`}, calls: 4},
		"issuer down":      {tooEarly: Reply{Status: 503}, calls: 4},
		"cut, and revoked": {tooEarly: Reply{Cut: true}, revoked: true, calls: 5},
	} {
		t.Run(name, func(t *testing.T) {
			r, tokens := New(t), &strictIssuer{tooEarly: c.tooEarly}
			auth, erp := r.System("AUTH", tokens.token), r.System("ERP", tokens.api)
			cfg := oneStep("breaker: {failures: 2}, auth: {oauth2: {token_url: '${AUTH}', client_id: relevo, client_secret: s}}", byPerson)
			r.Start(cfg)
			pass := func(seconds int) {
				tokens.age(time.Duration(seconds) * time.Second)
				r.Exec("UPDATE credentials SET expires_at = expires_at - make_interval(secs => ?)", seconds)
				r.Reload(cfg) // so that the node reads the token's time again
			}
			r.Ends(r.Send(Order("created", 1, 1)), models.Done)

			pass(545)
			r.Ends(r.Send(Order("created", 2, 1)), models.Done)
			r.Ends(r.Send(Order("created", 3, 1)), models.Done)
			Equal(t, "token requests while the first is good", len(auth.Calls("")), 2)

			if c.revoked {
				tokens.age(time.Hour)
			} else {
				pass(56)
			}
			r.Ends(r.Send(Order("created", 4, 1)), models.Done)
			Equal(t, "calls and token requests", [2]int{len(erp.Calls("")), len(auth.Calls(""))}, [2]int{c.calls, 3})
		})
	}
}
