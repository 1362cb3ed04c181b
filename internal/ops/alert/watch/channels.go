package watch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	netmail "net/mail"
	"net/url"
	"strconv"

	"github.com/wneessen/go-mail"

	"relevo/internal/config"
)

// A redirect would turn the POST into a GET, whose 200 would pass for success.
var webhookClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func postWebhook(ctx context.Context, cfg *config.Config, m message) error {
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, cfg.Alerts.Webhook, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	answer, err := webhookClient.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer answer.Body.Close()
	if answer.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d %s", answer.StatusCode, http.StatusText(answer.StatusCode))
	}
	return nil
}

// withoutURL drops the webhook's address, which is its secret.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

func sendEmail(ctx context.Context, cfg *config.Config, m message) error {
	// An owner may be the name of a team, and then the config's own gets the mail.
	owners, err := netmail.ParseAddressList(m.Owner)
	if err != nil {
		if owners, err = netmail.ParseAddressList(cfg.Owner); err != nil {
			return err
		}
	}
	letter := mail.NewMsg()
	letter.ToMailAddress(owners...)
	letter.Subject(m.title())
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(mail.TypeTextPlain, m.Text+"\n")
	if err := letter.From(cfg.Alerts.From); err != nil {
		return err
	}
	client, err := mail.NewClient(cfg.Alerts.SMTP.Hostname(), smtpOptions(cfg.Alerts.SMTP)...)
	if err != nil {
		return err
	}
	return client.DialAndSendWithContext(ctx, letter)
}

// smtpOptions demands TLS, unless the server is on this machine or the address waives it.
func smtpOptions(server *url.URL) []mail.Option {
	options, port, auth := []mail.Option{mail.WithTimeout(sendTimeout)}, 587, mail.SMTPAuthAutoDiscover
	switch host := server.Hostname(); {
	case server.Scheme == "smtps":
		options, port = append(options, mail.WithSSL()), 465
	case server.Query().Get("tls") == "none" || host == "localhost" || net.ParseIP(host).IsLoopback():
		options, port, auth = append(options, mail.WithTLSPolicy(mail.NoTLS)), 25, mail.SMTPAuthPlainNoEnc
	}
	if own, err := strconv.Atoi(server.Port()); err == nil {
		port = own
	}
	if password, has := server.User.Password(); has {
		options = append(options, mail.WithSMTPAuth(auth), mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	return append(options, mail.WithPort(port))
}
