package pretend

import (
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// The states of a sales order.
const (
	StateConfirmed = "confirmed"
	StateCancelled = "cancelled"
)

// SalesOrder is the ERP's record of an order.
type SalesOrder struct {
	ID         string      `json:"id"`
	Ref        string      `json:"ref"`                   // the caller's name for it; not unique
	ExternalID string      `json:"external_id,omitempty"` // the caller's id for it
	CustomerID string      `json:"customer_id"`
	State      string      `json:"state"`
	Currency   string      `json:"currency"`
	Total      Cents       `json:"total"`
	Note       string      `json:"note"`
	Lines      []SalesLine `json:"lines"`
	Revision   int         `json:"revision"` // 1 when new, and one more with each change
	CreatedAt  time.Time   `json:"created_at"`
	UpdatedAt  time.Time   `json:"updated_at"`
}

// SalesLine is one product of a sales order.
type SalesLine struct {
	SKU         string `json:"sku"`
	Description string `json:"description"`
	Quantity    int    `json:"quantity"`
	Price       Cents  `json:"price"`
}

func (o *SalesOrder) touch() {
	o.Revision++
	o.UpdatedAt = time.Now().UTC()
}

// Orders returns every sales order, oldest first.
func (e *ERP) Orders() []SalesOrder {
	e.mu.Lock()
	defer e.mu.Unlock()
	return cloneOrders(e.orders)
}

// OrdersByRef returns the sales orders with a reference. More than one means
// that a write took effect twice.
func (e *ERP) OrdersByRef(ref string) []SalesOrder {
	e.mu.Lock()
	defer e.mu.Unlock()
	return cloneOrders(e.ordersByRef[ref])
}

// ChangeTotal edits an amount as a clerk would, telling nobody.
func (e *ERP) ChangeTotal(id string, total Cents) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	order := e.ordersByID[id]
	if order == nil {
		return fmt.Errorf("the ERP has no order %s", id)
	}
	order.Total = total
	order.touch()
	return nil
}

// TypeOrder enters an order as a clerk would, with whatever reference they give it.
func (e *ERP) TypeOrder(ref string, total Cents) {
	e.mu.Lock()
	defer e.mu.Unlock()
	order := &SalesOrder{ID: fmt.Sprintf("PV-%05d", e.nextOrder), Ref: ref, State: StateConfirmed, Currency: "EUR", Total: total, Lines: []SalesLine{}}
	order.touch()
	order.CreatedAt = order.UpdatedAt
	e.nextOrder++
	e.orders, e.ordersByID[order.ID], e.ordersByRef[ref] = append(e.orders, order), order, append(e.ordersByRef[ref], order)
}

func cloneOrders(orders []*SalesOrder) []SalesOrder {
	clones := make([]SalesOrder, len(orders))
	for i, order := range orders {
		clones[i] = *order
		clones[i].Lines = slices.Clone(order.Lines)
	}
	return clones
}

func (e *ERP) withOrder(handle func(*call, *SalesOrder) answer) func(*call) answer {
	return func(c *call) answer {
		order := e.ordersByID[c.PathValue("id")]
		if order == nil {
			return erpError(http.StatusNotFound, "no_encontrado", "El pedido no existe.")
		}
		return handle(c, order)
	}
}

func getOrder(_ *call, order *SalesOrder) answer { return jsonAnswer(http.StatusOK, order) }

func (e *ERP) listOrders(c *call) answer {
	query := c.URL.Query()
	orders, err := e.searchOrders(query)
	if err != nil {
		return malformed(err)
	}
	return pageOf(query, orders)
}

func pageOf[T any](query url.Values, records []T) answer {
	number, err := readNumber(query, "page", 1, math.MaxInt32)
	if err != nil {
		return malformed(err)
	}
	size, err := readNumber(query, "per_page", 50, 500)
	if err != nil {
		return malformed(err)
	}
	page := struct {
		Items []T  `json:"items"`
		Next  *int `json:"next_page"`
	}{Items: records[min((number-1)*size, len(records)):min(number*size, len(records))]}
	if number*size < len(records) {
		page.Next = new(number + 1)
	}
	return jsonAnswer(http.StatusOK, page)
}

func (e *ERP) summariseOrders(c *call) answer {
	orders, err := e.searchOrders(c.URL.Query())
	if err != nil {
		return malformed(err)
	}
	var sum summary
	for _, order := range orders {
		sum.add(order.UpdatedAt)
	}
	return jsonAnswer(http.StatusOK, sum)
}

func (e *ERP) searchOrders(query url.Values) ([]*SalesOrder, error) {
	updated, err := readInterval(query, "since", "until")
	if err != nil {
		return nil, err
	}
	candidates := e.orders
	if query.Has("ref") {
		candidates = e.ordersByRef[query.Get("ref")]
	}
	indexedUpTo := time.Now().Add(-e.options.SearchLag)
	found := []*SalesOrder{}
	for _, order := range candidates {
		if updated.holds(order.UpdatedAt.Truncate(time.Second)) && !order.CreatedAt.After(indexedUpTo) {
			found = append(found, order)
		}
	}
	return found, nil
}
