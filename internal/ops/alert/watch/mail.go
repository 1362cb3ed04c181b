package watch

import (
	"context"
	"net"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"relevo/internal/config"
)

// addressesIn gives none for an owner that is the name of a team.
func addressesIn(owner string) (addresses []string) {
	list, _ := netmail.ParseAddressList(owner)
	for _, one := range list {
		addresses = append(addresses, strings.ToLower(one.Address))
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// recipients are an owner's addresses, or else those of the config's own.
func recipients(cfg *config.Config, owner string) []string {
	if addresses := addressesIn(owner); len(addresses) > 0 {
		return addresses
	}
	return addressesIn(cfg.Owner)
}

func sendEmail(ctx context.Context, cfg *config.Config, p parcel) error {
	letter := mail.NewMsg()
	if err := letter.To(recipients(cfg, p.notification.Recipient)...); err != nil {
		return err
	}
	letter.Subject(oneLine(p.Title))
	if p.alert != nil {
		letter.SetGenHeader("X-Relevo-Alert", string(p.alert.Kind)+": "+oneLine(p.alert.Subject))
	}
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(mail.TypeTextPlain, p.text(oneLine)+"\n")
	if err := letter.From(cfg.Alerts.From); err != nil {
		return err
	}
	if cfg.Confined {
		addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", cfg.Alerts.SMTP.Hostname()) // the dialling reports a failure
		if slices.ContainsFunc(addresses, func(a netip.Addr) bool { return config.CheckAddress(a) != nil }) {
			return config.ErrLinkLocal
		}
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
