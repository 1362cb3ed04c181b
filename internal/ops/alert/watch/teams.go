package watch

import (
	"context"
	"encoding/json"
	"strings"

	"relevo/internal/config"
)

// What a Teams workflow takes: a message with one Adaptive Card.
type (
	teamsMessage struct {
		Type        string            `json:"type"`
		Attachments []teamsAttachment `json:"attachments"`
	}
	teamsAttachment struct {
		ContentType string `json:"contentType"`
		Content     card   `json:"content"`
	}
	card struct {
		Type    string      `json:"type"`
		Version string      `json:"version"`
		Body    []cardBlock `json:"body"`
	}
	cardBlock struct {
		Type    string    `json:"type"`
		Spacing string    `json:"spacing"`
		Inlines []textRun `json:"inlines"`
	}
	// A textRun, unlike a TextBlock, is not read as Markdown.
	textRun struct {
		Type   string      `json:"type"`
		Text   string      `json:"text"`
		Weight string      `json:"weight,omitempty"`
		Action *cardAction `json:"selectAction,omitempty"`
	}
	cardAction struct {
		Type string `json:"type"`
		URL  string `json:"url"`
	}
)

// cardMarkup is what a card still reads in a text: {{DATE(…)}}, and a mention.
var cardMarkup = strings.NewReplacer("{{", "{"+unseen+"{", "<", "<"+unseen)

func postToTeams(ctx context.Context, cfg *config.Config, p parcel) error {
	c, spacing := card{Type: "AdaptiveCard", Version: "1.4"}, "None"
	add := func(text, weight, path string) {
		run := textRun{Type: "TextRun", Text: cardMarkup.Replace(oneLine(text)), Weight: weight}
		if path != "" {
			run.Text, run.Action = strings.TrimSuffix(run.Text, ":"), &cardAction{"Action.OpenUrl", p.site + path}
		}
		c.Body, spacing = append(c.Body, cardBlock{"RichTextBlock", spacing, []textRun{run}}), "None"
	}
	add(p.Title, "Bolder", "")
	for _, part := range p.Parts {
		if spacing = "Medium"; part.Heading != "" {
			add(part.Heading, "Bolder", "")
		}
		for _, line := range part.Lines {
			if line.Item {
				line.Text = "• " + line.Text
			}
			add(line.Text, "", line.Path)
		}
	}
	body, err := json.Marshal(teamsMessage{"message", []teamsAttachment{{"application/vnd.microsoft.card.adaptive", c}}})
	if err != nil {
		return err
	}
	return post(ctx, cfg, cfg.Alerts.Teams, body)
}
