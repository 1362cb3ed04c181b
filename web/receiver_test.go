package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"testing"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

const shopSecret = "a-secret-that-only-tests-use"

func (s *site) hook(secret, body string) answer {
	s.t.Helper()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return s.stranger().with("X-Signature", hex.EncodeToString(mac.Sum(nil))).send(http.MethodPost, "/hooks/shop", body)
}

func TestTheReceiverPageFollowsASecretsRotation(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.cfg.PublicURL = "https://relevo.example.com"
	shop := s.cfg.Sources["shop"]
	shop.Secrets = append(shop.Secrets, config.Secret{Value: "the-new-one"},
		config.Secret{Value: "the-expired-one", Until: time.Date(2020, 1, 15, 9, 0, 0, 0, time.UTC)})
	v := s.browser(models.Support)
	v.get("/receiver").says("is accepting", "This needs the admin role", "Nothing has arrived", "https://relevo.example.com/hooks/shop",
		"HMAC-SHA256 of the body, in hex, in the header X-Signature", "5 MiB", "safely stored", "400 days", "ops@example.com")

	s.hook(shopSecret, `{"id": 1}`).is(http.StatusOK)
	s.receiver.Close() // writes its notes
	s.must(s.db.Exec("UPDATE secret_uses SET used_at = now() - interval '3 days'").Error)
	s.hook("the-new-one", `{"id": 1}`).is(http.StatusOK)
	s.hook("the-new-one", `{}`).is(http.StatusUnprocessableEntity)
	s.hook("the-expired-one", `{"id": 2}`).is(http.StatusUnauthorized)
	s.receiver.Close()
	v.get("/receiver").lacks(shopSecret, "the-new-one", "the-expired-one").says(
		"Accepted 1 Received again 1 Invalid 1 Same id, other data 0 Turned away 1",
		"a secret that expired on 15 Jan 2020", "Likely fix: Put the new secret in the sender",
		"Secret 1 Last used 3 days ago", "can be retired", "Secret 2 Verified the last request", "Secret 3 Expired")
}

func TestAnAdminStopsTheReceiverAndPausesASource(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	v := s.browser(models.Admin)
	v.submit("/receiver/stop", "reason", "moving house")
	s.hook(shopSecret, `{"id": 1}`).is(http.StatusServiceUnavailable)
	v.get("/").says("has been stopped", "moving house")
	v.submit("/receiver/shop/send", "body", `{"id": 1}`, "reason", "a test").is(http.StatusConflict).says("is stopped")

	v.submit("/receiver/start")
	v.submit("/receiver/shop/pause", "reason", "stocktaking")
	s.hook(shopSecret, `{"id": 1}`).is(http.StatusOK).says("accepted")
	v.get("/receiver").says("is accepting", "Shop Paused", "stocktaking", "Resume")
	v.submit("/receiver/shop/resume")
	v.get("/receiver").says("Shop Accepting")
	v.submit("/receiver/nowhere/pause").is(http.StatusNotFound)
}

func TestAPastedEventIsTriedAndOnlySentOnPurpose(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	v, body := s.browser(models.Manager), `{"id": "evt_1", "email": "`+customerEmail+`"}`
	tried := v.submit("/receiver/shop/try", "body", body).says("would be accepted", "evt_1", "POST /orders", `"email": "••••"`, "POST /sales")
	if shown := strings.Count(tried.body, customerEmail); shown != 1 { // where it was typed
		t.Errorf("the e-mail address is on the page %d times", shown)
	}
	v.submit("/receiver/shop/try", "body", `{"id": `).says("would be set aside", "could not be read")
	v.submit("/receiver/shop/send", "body", body).is(http.StatusUnprocessableEntity).says("Say why")
	if events := s.count("events"); events != 0 {
		t.Fatalf("%d events were stored", events)
	}

	v.submit("/receiver/shop/send", "body", body, "reason", "the shop lost it").says("sent, and accepted", "ev_1")
	v.submit("/receiver/shop/try", "body", body).says("ev_1 already has this id")
	v.get("/trace?q=evt_1").says("sent an event by hand", "the shop lost it")
	s.receiver.Close()
	v.get("/receiver").says("It has verified no request")
}
