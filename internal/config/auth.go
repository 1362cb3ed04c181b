package config

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"relevo/internal/config/mapping"
)

// Auth is how Relevo proves itself to a system. At most one way is set.
type Auth struct {
	Header, Value string // bearer, basic and api_key all come to one fixed header
	SigningKey    []byte // Standard Webhooks
	OAuth2        *OAuth2
	ConsentAt     string // OAuth2's authorize_url
	Session       *Session
	// Plain has the secrets above as they were typed, to be wiped from answers.
	Plain []string
}

// OAuth2 gets tokens with client credentials, or with a refresh token: its own, or one from an admin's consent.
type OAuth2 struct {
	TokenURL     string
	ClientID     string
	ClientSecret string
	Scopes       []string
	RefreshToken string
	Params       map[string]string // more for the token request, such as an audience
	SecretInBody bool
	Header       string // if set, it carries the bare token in place of Authorization
}

// Session is a login that all workers share.
type Session struct {
	Secrets  map[string]string
	Login    Request
	Token    *mapping.Expr // nil if cookies are all there is
	Headers  []Field
	Expired  *mapping.Expr
	Settings string // changes when a stored session should not be trusted
}

func (s *System) readAuth(o *object) {
	a := &s.Auth
	switch way := o.oneOf("bearer", "basic", "api_key", "sign", "oauth2", "session"); way.key {
	case "bearer":
		token := way.headerValue()
		a.Header, a.Value, a.Plain = "Authorization", "Bearer "+token, []string{token}
	case "basic":
		way.object(func(o *object) {
			user, password := o.need("user", "the user's name").text(""), o.get("password").text("")
			pair := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
			a.Header, a.Value, a.Plain = "Authorization", "Basic "+pair, []string{pair, password}
		})
	case "api_key":
		way.object(func(o *object) {
			a.Header = o.need("header", "the header that carries the key, such as X-Api-Key").headerName("")
			a.Value = o.need("value", "the key, or ${NAME} to take it from the environment").headerValue()
			a.Plain = []string{a.Value}
		})
	case "sign":
		a.SigningKey = parsed(way, nil, "a Standard Webhooks secret: whsec_ and then base64", func(text string) ([]byte, bool) {
			key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(text, "whsec_"))
			return key, err == nil && len(key) > 0
		})
	case "oauth2":
		way.object(a.readOAuth2)
	case "session":
		way.object(s.readSession)
	}
}

func (a *Auth) readOAuth2(o *object) {
	a.ConsentAt = o.get("authorize_url").fullAddress("https://example.com/oauth/authorize")
	o.oneOf("refresh_token", "authorize_url")
	a.OAuth2 = &OAuth2{
		TokenURL:     o.need("token_url", "where tokens are issued").fullAddress("https://example.com/oauth/token"),
		ClientID:     o.need("client_id", "the id that the system gave to Relevo").text(""),
		ClientSecret: o.get("client_secret").text(""),
		Scopes:       o.get("scopes").texts(),
		RefreshToken: o.get("refresh_token").text(""),
		Params:       map[string]string{},
		SecretInBody: choice(o.get("client_auth"), "basic", "body") == "body",
		Header:       o.get("header").headerName(""),
	}
	for _, param := range o.get("params").members() {
		a.OAuth2.Params[param.key] = param.text("")
	}
	if !o.get("refresh_token").set() && !o.get("authorize_url").set() {
		o.need("client_secret", "the secret that goes with client_id")
	}
	a.Plain = []string{a.OAuth2.ClientSecret, a.OAuth2.RefreshToken}
}

func (s *System) readSession(o *object) {
	session := &Session{Secrets: map[string]string{}}
	s.Auth.Session = session
	for _, secret := range o.get("secrets").members() {
		session.Secrets[secret.key] = secret.text("")
		s.Secrets["$secrets."+secret.key] = session.Secrets[secret.key]
	}
	login := o.need("login", "the request that signs in, such as {path: /login, json: '{password: $secrets.password}'}")
	login.object(func(o *object) { session.Login = readRequest(o, s, nil, "") })
	session.Token = o.get("token").expr(slices.Concat(answerScope, mapping.Scope{"$secrets"}))
	session.Headers = o.get("headers").headers(secretScope)
	session.Expired = o.get("expired").or("$status == 401").expr(answerScope)
	session.Settings = fmt.Sprint(s.URL, session.Secrets, session.Login.Secrets, o.asJSON())
}
