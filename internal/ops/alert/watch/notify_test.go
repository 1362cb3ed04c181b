package watch_test

import (
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"relevo/internal/ops/alert/watch"
	"relevo/models"
	. "relevo/test/apptest"
)

// mailbox is an SMTP server that takes mail only after a sign-in.
type mailbox struct {
	mu   sync.Mutex
	mail []received
}

type received struct{ to, subject, body string }

type visit struct {
	box      *mailbox
	signedIn bool
	to       string
}

func (s *scene) mailbox() *mailbox {
	box := &mailbox{}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &visit{box: box}, nil }))
	server.AllowInsecureAuth = true
	listener, err := new(net.ListenConfig).Listen(s.T.Context(), "tcp", "127.0.0.1:0")
	s.Must(err)
	go server.Serve(listener) //nolint:errcheck // it ends with Close
	s.T.Cleanup(func() { _ = server.Close() })
	s.Env["SMTP"] = "smtp://relevo:p%40ss@" + listener.Addr().String()
	return box
}

// of gives the mail of an address, or all of it.
func (b *mailbox) of(address string) []received {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.mail), func(m received) bool { return address != "" && m.to != address })
}

func (b *mailbox) read() (text string) {
	for _, m := range b.of("") {
		text += "RCPT " + m.to + "\nSubject: " + m.subject + "\n" + m.body
	}
	return text
}

func (v *visit) AuthMechanisms() []string { return []string{sasl.Plain} }

func (v *visit) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		v.signedIn = user == "relevo" && password == "p@ss"
		return nil
	}), nil
}

func (v *visit) Mail(string, *smtp.MailOptions) error {
	if !v.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (v *visit) Rcpt(to string, _ *smtp.RcptOptions) error { v.to = to; return nil }
func (v *visit) Reset()                                    {}
func (v *visit) Logout() error                             { return nil }

func (v *visit) Data(r io.Reader) error {
	m, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(m.Body))
	v.box.mu.Lock()
	defer v.box.mu.Unlock()
	v.box.mail = append(v.box.mail, received{v.to, subject, string(body)})
	return err
}

const bothChannels = `alerts: {webhook: '${HOOK}/secret-path', email: {smtp: '${SMTP}', from: relevo@example.com}}`

func (s *scene) tell(what string, done func() bool) {
	s.T.Helper()
	s.Await(what, func() bool {
		s.check()
		return done()
	})
}

func TestMailGoesToTheOwner(t *testing.T) {
	s := newScene(t)
	box, hook := s.mailbox(), s.System("HOOK", nil)
	s.Start(Shop + flows + bothChannels)
	s.erp.Answer(Always(Reply{Status: 422}))
	s.send(1)
	s.tell("the mail", func() bool { return box.read() != "" })
	Contains(t, "the mail", box.read(), "RCPT erp@example.com", "Subject: [firing] Dead letters for the ERP need a person", "/runbook#dead_letters")

	Equal(t, "a test by a manager is refused", watch.QueueTest(t.Context(), s.DB, s.Node.Config(), models.Actor{Role: models.Manager}) != nil, true)
	s.Must(watch.QueueTest(t.Context(), s.DB, s.Node.Config(), models.Actor{Role: models.Admin}))
	s.tell("the test", func() bool {
		return strings.Contains(box.read(), "[test]") && strings.Contains(hook.Bodies(), "[test]")
	})
}

func TestTheManagersWhoCanStillApproveAreMailedOfEachSignature(t *testing.T) {
	s := newScene(t)
	box := s.mailbox()
	s.System("HOOK", nil)
	s.Start(twoManagers + bothChannels)
	s.Token(models.Admin)
	for order := 1; order <= 2; order++ {
		s.signEdit(order)
		s.age("alerts", "told_at")
		s.tell("the mail", func() bool { return len(box.of("admin@example.com")) == order })
		Contains(t, "the mail", box.of("admin@example.com")[order-1].body, fmt.Sprint("A-", order), "/corrections")
	}
	Equal(t, "mail to the signer and the author", len(box.of("manager@example.com"))+len(box.of("support@example.com")), 0)
}

func TestAFailingChannelIsToldOfAndTriedAgain(t *testing.T) {
	s := newScene(t)
	box, hook := s.mailbox(), s.System("HOOK", Always(Reply{Cut: true}))
	s.Start(Shop + flows + bothChannels)
	s.erp.Answer(Always(Reply{Status: 422}))
	s.send(1)
	s.tell("mail about the webhook", func() bool { return strings.Contains(box.read(), "alerts.webhook") })
	Equal(t, "failures that quote the address", s.Count("notifications WHERE failure LIKE '%secret-path%'"), 0)

	hook.Answer(nil)
	s.Must(watch.QueueTest(t.Context(), s.DB, s.Node.Config(), models.Actor{Role: models.Admin}))
	s.tell("all that was owed", func() bool {
		return s.Count("notifications WHERE sent_at IS NULL") == 0 && s.Count("alerts WHERE kind = 'job_failed' AND state <> 'resolved'") == 0
	})
	Equal(t, "the first alert was sent again", strings.Count(hook.Bodies(), `"kind":"dead_letters"`) >= 2, true)
}

func TestAHungChannelHoldsUpNoOtherAndAnEndWaitsForItsStart(t *testing.T) {
	s, released := newScene(t), make(chan struct{})
	box, hook := s.mailbox(), s.System("HOOK", func(c Call) Reply {
		select {
		case <-released:
		case <-c.Context().Done():
		}
		return Reply{}
	})
	s.Start(Shop + flows + bothChannels)
	s.erp.Answer(Always(Reply{Status: 422}))
	s.send(1)
	s.tell("the start", func() bool { return strings.Contains(box.read(), "[firing]") && len(hook.Calls("")) > 0 })
	s.discardAll()
	s.tell("the mail of its end", func() bool { return strings.Contains(box.read(), "[resolved]") })
	Equal(t, "the webhook has heard of the end", strings.Contains(hook.Bodies(), "[resolved]"), false)
	close(released)
	s.Await("the end", func() bool { return strings.Contains(hook.Bodies(), "[resolved]") })
}
