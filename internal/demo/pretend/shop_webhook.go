package pretend

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"
)

// The topics of the shop's webhooks.
const (
	TopicCreated   = "orders/create"
	TopicUpdated   = "orders/updated"
	TopicCancelled = "orders/cancelled"
	TopicFulfilled = "orders/fulfilled"
)

const routeWebhook = "webhook"

// ErrLost is what Send returns when a Forgetful shop drops a webhook.
var ErrLost = errors.New("the shop lost the webhook")

// Webhook tells of one change to an order. Send it twice for a repeat, never to
// lose it, or with another Body for a conflict or a broken contract.
type Webhook struct {
	ID          string
	Topic       string
	TriggeredAt time.Time
	Order       Order // as it was after the change
	Body        []byte
}

// Reply is what a receiver answered to a webhook.
type Reply struct {
	Status int
	Body   []byte
}

// Sending is one try at sending a webhook.
type Sending struct {
	WebhookID string
	Topic     string
	OrderID   int64
	Reply     Reply
	Err       error
}

func newWebhook(topic string, order Order, at time.Time) Webhook {
	// The id ignores the seed: a restarted demo must not reuse one.
	var id [16]byte
	rand.Read(id[:])
	return Webhook{
		ID:    fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]),
		Topic: topic, TriggeredAt: at, Order: order, Body: encode(order),
	}
}

// newWebhookClient has Shopify's patience, and like it follows no redirect.
func newWebhookClient() *http.Client {
	return &http.Client{
		Timeout:       5 * time.Second,
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: 10 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Send signs a webhook and posts it once. Any status is a Reply, not an error.
func (s *Shop) Send(ctx context.Context, url string, hook Webhook) (Reply, error) {
	sending := Sending{WebhookID: hook.ID, Topic: hook.Topic, OrderID: hook.Order.ID, Err: ErrLost}
	if !s.loses() {
		sending.Reply, sending.Err = s.post(ctx, url, hook)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = appendBounded(s.sent, sending)
	return sending.Reply, sending.Err
}

// Sent returns every try at sending a webhook, in the order they ended.
func (s *Shop) Sent() []Sending {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sent)
}

func (s *Shop) loses() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.strike(route{name: routeWebhook}).Kind == Forgetful
}

func (s *Shop) post(ctx context.Context, url string, hook Webhook) (Reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(hook.Body))
	if err != nil {
		return Reply{}, err
	}
	mac := hmac.New(sha256.New, []byte(s.options.Secret))
	mac.Write(hook.Body)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("X-Shopify-Hmac-Sha256", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	req.Header.Set("X-Shopify-Topic", hook.Topic)
	req.Header.Set("X-Shopify-Webhook-Id", hook.ID)
	req.Header.Set("X-Shopify-Shop-Domain", s.options.Domain)
	req.Header.Set("X-Shopify-Triggered-At", hook.TriggeredAt.UTC().Format(time.RFC3339Nano))
	req.Header.Set("X-Shopify-API-Version", "2026-10")

	resp, err := s.client.Do(req)
	if err != nil {
		return Reply{}, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBody))
	return Reply{Status: resp.StatusCode, Body: body}, err
}
