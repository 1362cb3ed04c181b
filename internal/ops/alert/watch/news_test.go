package watch_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"relevo/internal/app"
	"relevo/internal/gateway/queue"
	"relevo/models"
	. "relevo/test/apptest"
)

const (
	shipping = Shop + `      milestones: {paid: .order.paid, shipped: .order.shipped}
deadlines:
  ship: {label: {en: Ship in two days, es: Enviar en dos días}, entity: order, reach: shipped, of: paid, within: 48h, owner: boss@example.com}`
	byMail = `email: {smtp: '${SMTP}', from: relevo@example.com}`
)

var admin = models.Actor{Name: "admin@example.com", Role: models.Admin}

func paidLate(order int) string {
	paid := time.Now().Add(-49 * time.Hour).Format(time.RFC3339)
	return strings.Replace(Order("paid", order, 1), `"total"`, `"paid": "`+paid+`", "total"`, 1)
}

func (s *scene) payLate(order int) { s.Send(paidLate(order)) }

func (s *scene) ship(order int) {
	s.Send(strings.Replace(Order("shipped", order, 2), `"total"`, `"shipped": true, "total"`, 1))
}

func (s *scene) stopReceiver() {
	s.Must(queue.Pause(s.T.Context(), s.DB, s.Node.Config(), admin, models.PauseReceiver, "", ""))
}

func (s *scene) startReceiver() {
	s.Must(queue.Resume(s.T.Context(), s.DB, admin, models.PauseReceiver, "", ""))
}

// hold keeps the alerts gathering for however long the test takes, and release ends that.
func (s *scene) hold() { s.Exec(`UPDATE alerts SET told_at = now() + interval '1 hour'`) }

func (s *scene) release() {
	s.Exec(`UPDATE alerts SET told_at = now() - make_interval(secs => gathers)`)
}

// race has some nodes check at once, and waits for what they have queued to be sent.
func (s *scene) race(nodes ...*app.App) {
	var racing sync.WaitGroup
	for i := range 4 {
		racing.Go(func() {
			if err := nodes[i%len(nodes)].Alerts.Check(s.T.Context()); err != nil {
				s.T.Error(err)
			}
		})
	}
	racing.Wait()
	s.Await("what was queued", func() bool {
		// One that the node's own timer is telling of is skipped by the others.
		return s.Count("(SELECT FROM alerts FOR UPDATE) AS settled") >= 0 && s.Count("notifications WHERE pending") == 0
	})
}

var orderNumber = regexp.MustCompile(`A-\d+`)

// named lists the orders of each mail.
func named(mail []received) string {
	var lists []string
	for _, m := range mail {
		lists = append(lists, strings.Join(orderNumber.FindAllString(m.body, -1), " "))
	}
	return strings.Join(lists, "; ")
}

func TestEachLateOrderIsToldOnceAndLaterOnesAreGathered(t *testing.T) {
	s := newScene(t)
	box, hook := s.mailbox(), s.System("HOOK", nil)
	text := shipping + flows + "public_url: https://hooks.example.com\ndashboard_url: https://desk.example.com\n" +
		"alerts: {language: es, webhook: '${HOOK}', " + byMail + "}"
	nodes := []*app.App{s.Start(text), s.Start(text)}
	s.payLate(1)
	s.race(nodes...)
	s.hold()
	first := box.of("boss@example.com")[0]
	Equal(t, "the subject", first.subject, "[activa] Plazo vencido: Enviar en dos días")
	Contains(t, "the mail", first.body, "Pedido A-1 · Venció", "aún no enviado", "https://desk.example.com/trace/", "Qué hacer:",
		"https://desk.example.com/orders?deadline=ship")

	s.API(models.Support, "POST /alerts/1/acknowledge", "")
	for order := 2; order <= 5; order++ {
		s.payLate(order)
	}
	s.ship(3)
	s.race(nodes...)
	Equal(t, "while they are gathered", named(box.of("")), "A-1")
	s.release()
	s.race(nodes...)
	s.hold()
	Equal(t, "orders in the second mail", len(orderNumber.FindAllString(box.of("")[1].body, -1)), 3)
	Equal(t, "alerts that gather for twice as long", s.Count("alerts WHERE gathers = 30"), 1)

	for order := 10; order < 40; order++ {
		s.payLate(order)
	}
	s.release()
	s.race(nodes...)
	s.release()
	s.race(nodes...)
	Equal(t, "mails", len(box.of("")), 3)
	Contains(t, "the third", box.of("")[2].body, "y 5 más", "Con retraso ahora: 34.")
	all := named(box.of(""))
	for order, want := range map[string]int{"A-1": 1, "A-2": 1, "A-3": 0, "A-4": 1, "A-5": 1} {
		Equal(t, order+" in "+all, len(regexp.MustCompile(`\b`+order+`( |;|$)`).FindAllString(all, -1)), want)
	}
	Equal(t, "calls of the webhook", len(hook.Calls("")), 3)
	Contains(t, "the last", hook.Calls("")[2].Text,
		`"id":"1","kind":"deadline_missed","subject":"ship","state":"firing","owner":"boss@example.com"`, `"follows":true`, `"more":5`, `{"entity":"order:`)
	for _, private := range []string{"Muñoz", "ana@", "34.5", "hooks.example.com"} {
		Equal(t, "the messages hold "+private, strings.Contains(box.read()+hook.Bodies(), private), false)
	}
}

func TestALettersOwnOwnerHearsOfItInTheirLanguage(t *testing.T) {
	s := newScene(t)
	box := s.mailbox()
	node := s.Start(Shop + strings.Replace(flows, "source: shop,", "source: shop, owner: 'Support@example.com, erp@example.com',", 1) + "alerts: {" + byMail + "}")
	s.Token(models.Support)
	s.Exec(`UPDATE users SET language = 'es'`)
	s.erp.Answer(Always(Reply{Status: 422, Body: `{"error": "Ana Muñoz has no credit"}`}))
	first := s.Parks(s.Send(Order("created", 1, 1)), models.Refused)
	s.race(node)
	s.hold()
	for order := 2; order <= 5; order++ {
		s.Parks(s.Send(Order("created", order, 1)), models.Refused)
	}
	s.release()
	s.race(node)
	Equal(t, "the system's owner's mail", named(box.of("erp@example.com")), "A-1; A-2 A-3 A-4 A-5")
	Equal(t, "the flow's owner's mail", named(box.of("support@example.com")), "A-1; A-2 A-3 A-4 A-5")
	Contains(t, "the one in English", box.of("erp@example.com")[0].body, "Order A-1", fmt.Sprint(node.Address, "/dead-letters/", first.ID))
	Contains(t, "the one in Spanish", box.of("support@example.com")[0].body, "Pedido A-1")

	s.Token(models.Manager)
	s.Act(models.Support, first, "assign", `{"owner": "manager@example.com"}`, 200)
	s.release()
	s.race(node)
	Equal(t, "the new owner's mail", named(box.of("manager@example.com")), "A-1")
	Equal(t, "mails", len(box.of("")), 5)
	Equal(t, "they quote the system", strings.Contains(box.read(), "Muñoz"), false)
}

func TestASendersTextStaysTextInSlackAndTeams(t *testing.T) {
	s := newScene(t)
	hook, teams := s.System("HOOK", nil), s.System("TEAMS", Always(Reply{Status: 202}))
	node := s.Start(shipping + flows + "alerts: {webhook: '${HOOK}', teams: '${TEAMS}'}")
	s.Send(strings.Replace(paidLate(1), "A-1", `<!channel> @all [pay](x)\n*b* {{DATE(1)}}`, 1))
	s.race(node)
	s.hold()
	s.Send(strings.Replace(paidLate(2), "A-2", `luis@example.com`, 1))
	s.release()
	s.race(node)
	Equal(t, "a number that is an address is told", strings.Contains(hook.Bodies()+teams.Bodies(), "luis@"), false)

	var slack struct {
		Text   string
		Mrkdwn *bool
	}
	s.Must(json.Unmarshal([]byte(hook.Calls("")[0].Text), &slack))
	Contains(t, "the text", slack.Text, "Order &lt;!channel&gt; @\u200ball [pay]\u200b(x) *b*")
	Equal(t, "Slack's markup is on", *slack.Mrkdwn, false)

	var message struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type string
				Body []struct {
					Type    string
					Inlines []struct {
						Type, Text   string
						SelectAction struct{ URL string }
					}
				}
			}
		}
	}
	s.Must(json.Unmarshal([]byte(teams.Calls("")[0].Text), &message))
	card := message.Attachments[0]
	Equal(t, "the types", message.Type+" "+card.ContentType+" "+card.Content.Type, "message application/vnd.microsoft.card.adaptive AdaptiveCard")
	var text strings.Builder
	for _, block := range card.Content.Body {
		Equal(t, "a block", block.Type+" "+block.Inlines[0].Type, "RichTextBlock TextRun")
		text.WriteString(block.Inlines[0].Text + " " + block.Inlines[0].SelectAction.URL + "\n")
	}
	Contains(t, "the card", text.String(), "Deadline missed: Ship in two days", "[pay](x) *b* {\u200b{DATE", node.Address+"/trace/")
}

func TestAStopOfTheReceiverSaysWhatItCost(t *testing.T) {
	s := newScene(t)
	hook := s.System("HOOK", nil)
	node := s.Start(Shop + "  stripe: {provider: stripe, secrets: [{value: whsec_test}]}" + flows + "alerts: {webhook: '${HOOK}'}")
	for stop, webhooks := range []int{16, 2} {
		s.stopReceiver()
		s.race(node)
		for order := range webhooks {
			Equal(t, "the answer", s.Post("shop", Order("created", order, 1)).Status, 503)
		}
		s.Await("the count", func() bool { return s.Count("rejections WHERE count = ?", webhooks) == 1 })
		s.startReceiver()
		s.race(node)
		Equal(t, "messages", len(hook.Calls("")), 2*stop+2)
		Contains(t, "its end", hook.Calls("")[2*stop+1].Text, "[resolved] The receiver is stopped", fmt.Sprintf("Webhooks turned away: %d.", webhooks),
			"The shop is not known to retry", "Stripe retries for about 3 days")
	}
	metrics := s.Do("GET", node.Address+"/metrics", map[string]string{"Authorization": "Bearer " + s.Token(models.Support)}, nil)
	Contains(t, "the metrics", metrics.Body, `relevo_rejected_total{source="shop"} 18`, "relevo_receiver_stopped 0")
}

func TestTheDigestIsSentOnceAtItsTime(t *testing.T) {
	s := newScene(t)
	box := s.mailbox()
	text := shipping + flows + "timezone: Pacific/Auckland\nalerts: {digest: {schedule: '0 8 1 1 *', to: chief@example.com}, " + byMail + "}"
	nodes := []*app.App{s.Start(text), s.Start(text)}
	s.race(nodes...)
	Equal(t, "digests due at 8 in the config's zone", s.Count("next_digest WHERE (due_at AT TIME ZONE 'Pacific/Auckland')::time = '08:00'"), 1)
	digest := func() received {
		before := len(box.of("chief@example.com"))
		s.Exec(`UPDATE next_digest SET due_at = now() - interval '3 days'`)
		s.race(nodes...)
		s.race(nodes...)
		Equal(t, "digests", len(box.of("chief@example.com")), before+1)
		return box.of("chief@example.com")[before]
	}
	Contains(t, "a quiet day's subject", digest().subject, "nothing needs a person")

	s.payLate(1)
	s.Settle()
	s.erp.Answer(Always(Reply{Status: 422}))
	s.Parks(s.Send(Order("created", 2, 1)), models.Refused)
	s.API(models.Admin, "POST /systems/erp/pause", `{"reason": "Ana Muñoz asked"}`)
	s.Exec(`UPDATE tallies SET minute = (date_trunc('day', now() AT TIME ZONE 'Pacific/Auckland') - interval '1 hour') AT TIME ZONE 'Pacific/Auckland'
		+ (minute - date_trunc('minute', now()))`)
	s.Send(Order("created", 3, 1))
	mail := digest()
	Contains(t, "the subject", mail.subject, "3 things need a person")
	Contains(t, "the digest", mail.body, "The ERP is paused", "Orders that are late: 1", "Order A-1 · Was due", "Order A-2 ·", "ERP: 1, the oldest",
		"Events accepted: 2", "Deliveries done: 1", "Set aside: 1")
	Equal(t, "it holds what someone typed", strings.Contains(mail.body, "Muñoz"), false)
}
