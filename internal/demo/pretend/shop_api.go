package pretend

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// The shop's routes, for Fault.Route and Requests.
const (
	RouteShopOrders = "GET /admin/api/orders.json"
	RouteShopCount  = "GET /admin/api/orders/count.json"
	RouteShopOrder  = "GET /admin/api/orders/{file}"
	RouteShopFulfil = "PUT /admin/api/orders/{id}/fulfillment.json"
)

func (s *Shop) withToken(handle func(*call) answer) func(*call) answer {
	return func(c *call) answer {
		if token := c.Header.Get("X-Shopify-Access-Token"); token == "" || token != s.options.Token {
			return shopError(http.StatusUnauthorized, "Invalid API key or access token")
		}
		a := handle(c)
		if c.fault == ChangedContract {
			a.body = bytes.ReplaceAll(a.body, []byte(`"total_price":`), []byte(`"total":`))
		}
		return a
	}
}

func (s *Shop) listOrders(c *call) answer {
	query := c.URL.Query()
	wanted, err := readOrderFilter(query)
	if err != nil {
		return shopError(http.StatusBadRequest, err.Error())
	}
	limit, err := readNumber(query, "limit", 50, 250)
	if err != nil {
		return shopError(http.StatusBadRequest, err.Error())
	}
	start, err := readNumber(query, "page_info", 0, math.MaxInt32)
	if err != nil {
		return shopError(http.StatusBadRequest, err.Error())
	}

	page := struct {
		Orders []*Order `json:"orders"`
		Next   *string  `json:"next_page_info"`
	}{Orders: []*Order{}}
	for i := start; i < len(s.orders) && page.Next == nil; i++ {
		switch order := &s.orders[i]; {
		case !wanted(order):
		case len(page.Orders) == limit:
			page.Next = new(strconv.Itoa(i))
		default:
			page.Orders = append(page.Orders, order)
		}
	}
	a := jsonAnswer(http.StatusOK, page)
	if page.Next != nil {
		query.Set("page_info", *page.Next)
		a.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.Path, query.Encode()))
	}
	return a
}

func (s *Shop) countOrders(c *call) answer {
	wanted, err := readOrderFilter(c.URL.Query())
	if err != nil {
		return shopError(http.StatusBadRequest, err.Error())
	}
	var sum summary
	for i := range s.orders {
		if wanted(&s.orders[i]) {
			sum.add(s.orders[i].UpdatedAt)
		}
	}
	return jsonAnswer(http.StatusOK, sum)
}

func (s *Shop) getOrder(c *call) answer {
	id, err := strconv.ParseInt(strings.TrimSuffix(c.PathValue("file"), ".json"), 10, 64)
	order := s.find(id)
	if err != nil || order == nil {
		return shopError(http.StatusNotFound, "Not Found")
	}
	return jsonAnswer(http.StatusOK, map[string]*Order{"order": order})
}

func (s *Shop) fulfil(c *call) answer {
	id, err := strconv.ParseInt(c.PathValue("id"), 10, 64)
	order := s.find(id)
	if err != nil || order == nil {
		return shopError(http.StatusNotFound, "Not Found")
	}
	c.apply(func() { order.FulfillmentStatus, order.UpdatedAt = new("fulfilled"), shopTime(time.Now()) })
	return jsonAnswer(http.StatusOK, map[string]any{"fulfillment": map[string]any{"order_id": id, "status": "success"}})
}

func readOrderFilter(query url.Values) (func(*Order) bool, error) {
	updated, err := readInterval(query, "updated_at_min", "updated_at_max")
	name := "#" + strings.TrimPrefix(query.Get("name"), "#")
	return func(o *Order) bool {
		return updated.holds(o.UpdatedAt) && (!query.Has("name") || o.Name == name)
	}, err
}

func shopError(status int, message string) answer {
	return jsonAnswer(status, map[string]string{"errors": message})
}
