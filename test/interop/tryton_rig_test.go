//go:build interop

package interop

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"sync"
	"time"

	. "relevo/test/apptest"
)

// tryton is the test's own way into the server, and the proxy that Relevo goes through.
type tryton struct {
	*trial
	mu      sync.Mutex
	calls   map[string]int // by method
	session string         // the last that Relevo used
}

func newTryton(x *trial) *tryton { return &tryton{trial: x, calls: map[string]int{}} }

func (e *tryton) post(authorization, body string) Response {
	return e.Do("POST", e.address+"/erp/", map[string]string{"Authorization": authorization, "Content-Type": "application/json"}, []byte(body))
}

var writeMethod = regexp.MustCompile(`"model\.[a-z.]+\.(create|write)"`)

// cutOneInFive passes a call on, and drops the answer to every fifth write of each kind.
func (e *tryton) cutOneInFive(c Call) Reply {
	answer := e.post(c.Header.Get("Authorization"), c.Text)
	method := writeMethod.FindString(c.Text)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.calls[method]++
	e.session = c.Header.Get("Authorization")
	return Reply{Status: answer.Status, Body: answer.Body, Cut: method != "" && e.calls[method]%5 == 1}
}

func (e *tryton) endSessions() {
	e.T.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	Equal(e.T, "logging out", e.post(e.session, `{"id": 1, "method": "common.db.logout", "params": []}`).Status, 200)
}

// call calls a model's method as admin. params is JSON, less the brackets around it.
func call[T any](e *tryton, method, params string) T {
	e.T.Helper()
	login := "Basic " + base64.StdEncoding.EncodeToString([]byte("admin:"+e.Env["TRYTON_PASSWORD"]))
	text := e.post(login, fmt.Sprintf(`{"id": 1, "method": "model.%s", "params": [%s, {"company": 1}]}`, method, params)).Body
	var answer struct {
		Result T
		Error  json.RawMessage
	}
	if json.Unmarshal([]byte(text), &answer) != nil || answer.Error != nil {
		e.T.Fatalf("%s: %s", method, text)
	}
	return answer.Result
}

type sale struct {
	ID        int
	Reference string
	Lines     []int
	Total     struct{ Decimal string } `json:"total_amount"`
	Party     struct{ Name string }    `json:"party."`
}

// sales gives them all by reference, and fails if two share one.
func (e *tryton) sales() map[string]sale {
	e.T.Helper()
	all := call[[]sale](e, "sale.sale.search_read", `[], 0, null, null, ["reference", "lines", "total_amount", "party.name"]`)
	byReference := map[string]sale{}
	for _, s := range all {
		byReference[s.Reference] = s
	}
	Equal(e.T, "sales, against their distinct references", len(all), len(byReference))
	return byReference
}

const customerCount = 40

type order struct {
	ID        int    `json:"id"`
	Number    int    `json:"order_number"`
	Name      string `json:"name"`
	UpdatedAt string `json:"updated_at"`
	Currency  string `json:"currency"`
	Total     string `json:"total_price"`
	Customer  struct {
		ID int `json:"id"`
	} `json:"customer"`
	Address struct {
		Name string `json:"name"`
	} `json:"billing_address"`
	Lines    []line `json:"line_items"`
	Shipping []line `json:"shipping_lines"`
}

type line struct {
	SKU       string              `json:"sku"`
	Quantity  int                 `json:"quantity"`
	Price     string              `json:"price"`
	Discounts []map[string]string `json:"discount_allocations"`
}

// shop stands in for Shopify's API.
type shop []order

func makeOrders(count int) (orders shop) {
	random := rand.New(rand.NewPCG(3, 4))
	euros := func(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }
	for id := 1001; id <= 1000+count; id++ {
		o := order{ID: id, Number: id, Name: fmt.Sprint("#", id), Currency: "EUR", Shipping: []line{{Price: "4.95"}}}
		o.UpdatedAt, o.Customer.ID = time.Now().Add(-time.Hour).Format(time.RFC3339), 1+id%customerCount
		o.Address.Name = fmt.Sprint("Peña & Hijos ", o.Customer.ID)
		total := 495
		for _, sku := range []string{"ACE-PIC-500", "QUE-MAN-250"}[:1+random.IntN(2)] {
			quantity, price, discount := 1+random.IntN(7), 100+random.IntN(5000), random.IntN(100)
			o.Lines = append(o.Lines, line{sku, quantity, euros(price), []map[string]string{{"amount": euros(discount)}}})
			total += quantity*price - discount
		}
		o.Total = euros(total)
		orders = append(orders, o)
	}
	return orders
}

func (s shop) answer(c Call) Reply {
	if c.URL.Path == "/orders.json" {
		const pageSize = 80
		from, _ := strconv.Atoi(c.URL.Query().Get("page_info")) // the first page has none
		page := JSON(`{"orders": ` + toJSON(s[from:min(from+pageSize, len(s))]) + `}`)
		if from+pageSize < len(s) {
			page.Headers = map[string]string{"Link": fmt.Sprintf(`<http://%s/orders.json?page_info=%d>; rel="next"`, c.Host, from+pageSize)}
		}
		return page
	}
	for _, o := range s {
		if c.URL.Path == fmt.Sprintf("/orders/%d.json", o.ID) {
			return JSON(`{"order": ` + toJSON(o) + `}`)
		}
	}
	return Reply{Status: 404}
}
