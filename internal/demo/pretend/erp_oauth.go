package pretend

import (
	"crypto/rand"
	"maps"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// ExpireTokens ends every token early, as a restart of the ERP would.
func (e *ERP) ExpireTokens() {
	e.mu.Lock()
	defer e.mu.Unlock()
	clear(e.tokens)
}

func (e *ERP) issueToken(c *call) answer {
	form, err := url.ParseQuery(string(c.body))
	if err != nil || form.Get("grant_type") != "client_credentials" {
		return jsonAnswer(http.StatusBadRequest, map[string]string{"error": "unsupported_grant_type"})
	}
	if id, secret := clientOf(c, form); id != e.options.ClientID || secret != e.options.ClientSecret {
		return jsonAnswer(http.StatusUnauthorized, map[string]string{"error": "invalid_client"})
	}
	now, token := time.Now(), rand.Text()
	maps.DeleteFunc(e.tokens, func(_ string, expiry time.Time) bool { return expiry.Before(now) })
	e.tokens[token] = now.Add(e.options.TokenLife)
	return jsonAnswer(http.StatusOK, struct {
		AccessToken string `json:"access_token"`
		TokenType   string `json:"token_type"`
		ExpiresIn   int    `json:"expires_in"`
	}{token, "Bearer", int(math.Ceil(e.options.TokenLife.Seconds()))})
}

func clientOf(c *call, form url.Values) (id, secret string) {
	user, password, ok := c.BasicAuth()
	if !ok {
		return form.Get("client_id"), form.Get("client_secret")
	}
	// RFC 6749 form-encodes both; one that can't be decoded matches no client.
	id, _ = url.QueryUnescape(user)
	secret, _ = url.QueryUnescape(password)
	return id, secret
}

func (e *ERP) authorised(c *call) bool {
	scheme, token, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && time.Now().Before(e.tokens[token])
}
