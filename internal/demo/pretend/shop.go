package pretend

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// ShopOptions sets up a Shop.
type ShopOptions struct {
	Seed        uint64
	FirstNumber int    // of the first order, which also decides its id; defaults to 1001
	Domain      string // defaults to la-despensa.myshopify.com
	Secret      string // signs the webhooks
	Token       string // opens the API
}

// Shop is a Spanish food shop that behaves like Shopify. Place, Update, Ship and
// Cancel change an order and return its webhook, which Send posts. Its API
// needs the header X-Shopify-Access-Token:
//
//	GET /admin/api/orders.json        ?updated_at_min= &updated_at_max= &name=1001 &limit=50 &page_info=CURSOR
//	                                  {"orders": [Order], "next_page_info": CURSOR or null}, and a Link header
//	GET /admin/api/orders/count.json  the same filters; {"count": 2, "last_updated_at": TIME or null}
//	GET /admin/api/orders/{id}.json   {"order": Order}, or 404
//	PUT /admin/api/orders/{id}/fulfillment.json  marks the order as shipped, and sends no webhook
//
// Errors are {"errors": TEXT}. Under ChangedContract the API's orders have
// "total" in place of "total_price".
type Shop struct {
	*System
	http.Handler
	options ShopOptions
	client  *http.Client
	orders  []Order // by id
	sent    []Sending
}

// NewShop returns a shop with no orders.
func NewShop(options ShopOptions) *Shop {
	options.FirstNumber = cmp.Or(options.FirstNumber, 1001)
	options.Domain = cmp.Or(options.Domain, "la-despensa.myshopify.com")
	s := &Shop{System: newSystem(options.Seed), options: options, client: newWebhookClient()}
	s.Handler = s.newMux(
		route{name: RouteShopOrders, handle: s.withToken(s.listOrders)},
		route{name: RouteShopCount, handle: s.withToken(s.countOrders)},
		route{name: RouteShopOrder, handle: s.withToken(s.getOrder)},
		route{name: RouteShopFulfil, writes: true, handle: s.withToken(s.fulfil)},
	)
	return s
}

// Domain is the shop's name in its webhooks.
func (s *Shop) Domain() string { return s.options.Domain }

// Place makes the next order.
func (s *Shop) Place(at time.Time) Webhook { return s.place(at) }

// PlaceDiscontinued makes an order that includes DiscontinuedSKU.
func (s *Shop) PlaceDiscontinued(at time.Time) Webhook { return s.place(at, discontinued) }

// PlaceNovelty makes an order that includes a product which Items lacks.
func (s *Shop) PlaceNovelty(at time.Time) Webhook { return s.place(at, novelty) }

func (s *Shop) place(at time.Time, extra ...product) Webhook {
	s.mu.Lock()
	defer s.mu.Unlock()
	order := inventOrder(s.options.Seed, s.options.FirstNumber+len(s.orders), at, extra...)
	s.orders = append(s.orders, order)
	return newWebhook(TopicCreated, order.clone(), at)
}

// Update adds a unit to an order's first line, so every update raises its total.
func (s *Shop) Update(id int64, at time.Time) (Webhook, error) {
	return s.change(id, at, TopicUpdated, func(o *Order) {
		o.LineItems[0].Quantity++
		o.addUp()
	})
}

// Ship hands an order to the carrier.
func (s *Shop) Ship(id int64, at time.Time) (Webhook, error) {
	return s.change(id, at, TopicFulfilled, func(o *Order) { o.FulfillmentStatus = new("fulfilled") })
}

// Cancel cancels and refunds an order.
func (s *Shop) Cancel(id int64, at time.Time) (Webhook, error) {
	return s.change(id, at, TopicCancelled, func(o *Order) {
		o.CancelledAt, o.CancelReason, o.FinancialStatus = new(shopTime(at)), new("customer"), "refunded"
	})
}

func (s *Shop) change(id int64, at time.Time, topic string, edit func(*Order)) (Webhook, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	order := s.find(id)
	if order == nil {
		return Webhook{}, fmt.Errorf("the shop has no order %d", id)
	}
	if order.CancelledAt != nil {
		return Webhook{}, fmt.Errorf("order %s is cancelled", order.Name)
	}
	edit(order)
	order.UpdatedAt = shopTime(at)
	return newWebhook(topic, order.clone(), at), nil
}

// Order returns an order as it is now.
func (s *Shop) Order(id int64) (Order, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if order := s.find(id); order != nil {
		return order.clone(), true
	}
	return Order{}, false
}

// Orders returns every order, oldest first.
func (s *Shop) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	orders := make([]Order, len(s.orders))
	for i := range s.orders {
		orders[i] = s.orders[i].clone()
	}
	return orders
}

func (s *Shop) find(id int64) *Order {
	i, found := slices.BinarySearchFunc(s.orders, id, func(o Order, id int64) int { return cmp.Compare(o.ID, id) })
	if !found {
		return nil
	}
	return &s.orders[i]
}
