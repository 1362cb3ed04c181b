package remote

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// logIn gets a new credential, and says how soon to renew it; zero is at a 401.
func (c *Client) logIn(ctx context.Context, l *link, last Credential) (Credential, time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, l.system.Timeout)
	defer cancel()
	if l.system.Auth.Session != nil {
		return c.openSession(ctx, l), 0
	}
	token, err := requestToken(ctx, l, last.Refresh)
	if err != nil {
		return Credential{Failure: tokenFailure(err)}, 0
	}
	credential := Credential{Token: token.AccessToken, Refresh: token.RefreshToken}
	if token.Expiry.IsZero() {
		return credential, 0
	}
	life := time.Until(token.Expiry)
	credential.Margin = min(life/10, time.Minute) // so that none expires on its way
	return credential, max(life-credential.Margin, time.Millisecond)
}

func requestToken(ctx context.Context, l *link, rotated string) (*oauth2.Token, error) {
	o := l.system.Auth.OAuth2
	ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Transport:     l.fresh,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	// With no style set, the library sends a failed request again in the other one.
	style := oauth2.AuthStyleInHeader
	if o.SecretInBody || o.ClientSecret == "" {
		style = oauth2.AuthStyleInParams
	}
	if o.RefreshToken != "" {
		client := oauth2.Config{ClientID: o.ClientID, ClientSecret: o.ClientSecret, Endpoint: oauth2.Endpoint{TokenURL: o.TokenURL, AuthStyle: style}}
		return client.TokenSource(ctx, &oauth2.Token{RefreshToken: cmp.Or(rotated, o.RefreshToken)}).Token()
	}
	client := clientcredentials.Config{
		ClientID: o.ClientID, ClientSecret: o.ClientSecret, TokenURL: o.TokenURL,
		Scopes: o.Scopes, AuthStyle: style, EndpointParams: url.Values{},
	}
	for name, value := range o.Params {
		client.EndpointParams.Set(name, value)
	}
	return client.Token(ctx)
}

// tokenFailure keeps the answer's body out, since it may quote a secret.
func tokenFailure(err error) *models.Reason {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return models.Because(models.LoginFailed, "detail", withoutAddress(err))
	}
	status := answer.Response.StatusCode
	detail := cmp.Or(answer.ErrorCode, "HTTP "+strconv.Itoa(status))
	if status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout {
		return models.Because(models.LoginFailed, "detail", detail)
	}
	return models.Because(models.LoginRefused, "detail", detail)
}

func (c *Client) openSession(ctx context.Context, l *link) Credential {
	session := l.system.Auth.Session
	message, why := Build(l.system, &session.Login, nil, nil, nil)
	if why != nil {
		return Credential{Failure: models.Because(models.LoginFailed, "detail", why.Error())}
	}
	call := Call{System: l.system, Message: message, Unprotected: true}
	answer := c.Send(ctx, call)
	question := Ask(l.system, &session.Login, mapping.Vars{"$secrets": mapping.Object(session.Secrets)})
	question.Expired, question.Reads, question.Needed = nil, true, session.Token != nil
	answer, verdict := call.Wipe(answer, Judge(answer, question, time.Now()))

	credential := Credential{Cookies: map[string]string{}}
	for _, cookie := range answer.cookies {
		credential.Cookies[cookie.Name] = cookie.Value
	}
	// A form's login ends in a redirect, or a page, that sets the cookie.
	byCookie := session.Token == nil && len(answer.cookies) > 0 && verdict.Reason.Has(models.Redirected, models.AnswerIsPage)
	switch {
	case verdict.Meaning == models.MeaningNotApplied || verdict.Meaning == models.MeaningUnknown:
		return Credential{Failure: models.Because(models.LoginFailed, "detail", loginDetail(answer, verdict))}
	case verdict.Meaning != models.MeaningDone && !byCookie:
		return Credential{Failure: models.Because(models.LoginRefused, "detail", loginDetail(answer, verdict))}
	}
	if credential.Token, _ = session.Token.One(verdict.Data, verdict.Vars); session.Token != nil && mapping.Empty(credential.Token) {
		return Credential{Failure: models.Because(models.LoginRefused, "detail", "its answer has no "+session.Token.Source)}
	}
	return credential
}

func loginDetail(answer Answer, verdict Verdict) string {
	if answer.Status == 0 {
		return cmp.Or(verdict.Reason.Args["detail"], string(verdict.Reason.Code))
	}
	return cmp.Or(verdict.Reason.Args["detail"], "HTTP "+strconv.Itoa(answer.Status))
}
