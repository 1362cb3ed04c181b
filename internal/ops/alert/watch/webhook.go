package watch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/internal/ops/alert"
	"relevo/models"
)

// webhookBody is for programs. Slack and its like show Text, and ignore the rest.
type webhookBody struct {
	Text     string            `json:"text"`
	Markup   bool              `json:"mrkdwn"`
	ID       int64             `json:"id,string,omitempty"`
	Kind     models.AlertKind  `json:"kind"`
	Subject  string            `json:"subject,omitempty"`
	State    models.AlertState `json:"state"`
	Owner    string            `json:"owner"`
	FiredAt  time.Time         `json:"fired_at"`
	URL      string            `json:"url"`
	Runbook  string            `json:"runbook,omitempty"`
	Follows  bool              `json:"follows,omitempty"`
	Entities []webhookEntity   `json:"entities,omitempty"`
	More     int               `json:"more,omitempty"`
}

type webhookEntity struct {
	Entity string `json:"entity"`
	URL    string `json:"url"`
}

// unseen is a space with no width, which breaks up markup that has no escape.
const unseen = "\u200b"

var (
	// Slack reads <…> as a link or a mention. Mattermost also reads […](…) and @name.
	chatMarkup  = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "](", "]"+unseen+"(")
	chatMention = regexp.MustCompile(`(^|[^\pL\pN])@`)
)

func forChat(text string) string {
	return chatMention.ReplaceAllString(chatMarkup.Replace(oneLine(text)), "$1@"+unseen)
}

func postWebhook(ctx context.Context, cfg *config.Config, p parcel) error {
	n := p.notification
	body := webhookBody{
		Text: p.text(forChat), Kind: "test", State: n.News, Owner: n.Owner, FiredAt: n.CreatedAt, URL: p.site + "/alerts",
		Follows: n.Follows, More: n.Unnamed,
	}
	if a := p.alert; a != nil {
		body.ID, body.Kind, body.Subject, body.FiredAt = a.ID, a.Kind, a.Subject, a.FiredAt
		body.URL, body.Runbook = p.site+alert.AffectedPath(cfg, *a), p.site+alert.RunbookPath(a.Kind)
	}
	for _, part := range p.Parts {
		for _, line := range part.Lines {
			if line.Entity != "" {
				body.Entities = append(body.Entities, webhookEntity{line.Entity, p.site + line.Path})
			}
		}
	}
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return post(ctx, cfg, cfg.Alerts.Webhook, text)
}

func post(ctx context.Context, cfg *config.Config, address string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect would turn the POST into a GET, whose 200 would pass for success.
	client := &http.Client{Transport: cfg.Transport(), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(request)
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
