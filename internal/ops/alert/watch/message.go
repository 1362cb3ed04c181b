package watch

import (
	"cmp"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/ops/alert"
	"relevo/models"
)

// message is the webhook's body. Slack and its like show Text, and ignore the rest.
type message struct {
	Text    string            `json:"text"`
	ID      int64             `json:"id,string,omitempty"`
	Kind    models.AlertKind  `json:"kind"`
	Subject string            `json:"subject,omitempty"`
	State   models.AlertState `json:"state"`
	Owner   string            `json:"owner"`
	FiredAt time.Time         `json:"fired_at"`
	URL     string            `json:"url"`
	Runbook string            `json:"runbook,omitempty"`
}

func (m message) title() string {
	title, _, _ := strings.Cut(m.Text, "\n")
	return title
}

func (w *Watcher) compose(db *gorm.DB, cfg *config.Config, n models.Notification) (message, error) {
	site := cmp.Or(cfg.PublicURL, w.Address)
	if n.AlertID == nil {
		return message{
			Text: "[test] Relevo can reach you here\nSomeone asked for this test at " + site + "/alerts. Nothing is wrong.",
			Kind: "test", State: n.News, Owner: n.Owner, FiredAt: n.CreatedAt, URL: site + "/alerts",
		}, nil
	}
	a := models.Alert{ID: *n.AlertID}
	if err := db.Take(&a).Error; err != nil {
		return message{}, err
	}
	a.Detail = cmp.Or(n.Detail, a.Detail)
	m := message{
		ID: a.ID, Kind: a.Kind, Subject: a.Subject, State: n.News, Owner: n.Owner, FiredAt: a.FiredAt,
		URL: site + alert.AffectedPath(cfg, a), Runbook: site + alert.RunbookPath(a.Kind),
	}
	title, detail := w.Say(a)
	if n.News == models.AlertResolved {
		detail = "This has ended."
	}
	m.Text = strings.Join([]string{
		"[" + string(n.News) + "] " + title + " (" + string(a.Kind) + ": " + a.Subject + ")", detail,
		"Owner: " + n.Owner, "Affected: " + m.URL, "What to do: " + m.Runbook,
	}, "\n")
	return m, nil
}
