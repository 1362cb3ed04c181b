package pretend

import (
	"bytes"
	"cmp"
	"net/http"
	"time"
)

// The ERP's routes, for Fault.Route and Requests.
const (
	RouteToken          = "POST /oauth/token"
	RouteFindCustomers  = "GET /api/customers"
	RouteCreateCustomer = "POST /api/customers"
	RouteCreateOrder    = "POST /api/orders"
	RouteListOrders     = "GET /api/orders"
	RouteOrderSummary   = "GET /api/orders/summary"
	RouteGetOrder       = "GET /api/orders/{id}"
	RouteReplaceOrder   = "PUT /api/orders/{id}"
	RoutePatchOrder     = "PATCH /api/orders/{id}"
	RouteCancelOrder    = "POST /api/orders/{id}/cancel"
	RouteDeleteOrder    = "DELETE /api/orders/{id}"
	RouteListShipments  = "GET /api/shipments"
)

// ERPOptions sets up an ERP.
type ERPOptions struct {
	Seed         uint64
	FirstNumber  int // of the first customer and sales order; defaults to 1
	ClientID     string
	ClientSecret string
	TokenLife    time.Duration // defaults to ten minutes
	HonourKeys   bool          // answer a repeated Idempotency-Key from memory
	SearchLag    time.Duration // how long a new order stays out of lists and searches
}

// ERP is a JSON API behind OAuth2 client credentials. It removes no duplicates
// unless it honours keys, so a second write shows as a second record.
//
//	POST   /oauth/token             grant_type=client_credentials, the client as Basic auth or in the form
//	                                {"access_token", "token_type", "expires_in"}
//	GET    /api/customers?email=    {"items": [Customer]}
//	POST   /api/customers           {"email", "name", "company", "phone", "city"}; 201 Customer, id "CL-00001"
//	POST   /api/orders              {"ref", "total", "currency", "customer_id", "external_id", "note", "state",
//	                                 "lines": [{"sku", "description", "quantity", "price"}]}
//	                                201 SalesOrder, id "PV-00001". Only ref and total are required;
//	                                they and price may be text or numbers
//	GET    /api/orders              ?ref= &since= &until= &page=1 &per_page=50
//	                                {"items": [SalesOrder], "next_page": 2 or null}
//	GET    /api/orders/summary      the same filters; {"count": 2, "last_updated_at": TIME or null}
//	GET    /api/orders/{id}         SalesOrder
//	PUT    /api/orders/{id}         the fields to change (PATCH too); SalesOrder
//	POST   /api/orders/{id}/cancel  SalesOrder, with state "cancelled"
//	DELETE /api/orders/{id}         204, also when it is already gone
//	GET    /api/shipments           ?since= &until= &page=1 &per_page=50
//	                                {"items": [Shipment], "next_page": 2 or null}
//
// Errors are {"error": {"code", "message"}}, in Spanish. A discontinued SKU is
// 422 "articulo_descatalogado". Under ChangedContract records have "codigo" in
// place of "id".
type ERP struct {
	*System
	http.Handler
	options      ERPOptions
	tokens       map[string]time.Time // to their expiry
	keys         map[string]keptAnswer
	discontinued map[string]bool
	customers    []Customer
	orders       []*SalesOrder
	ordersByID   map[string]*SalesOrder
	ordersByRef  map[string][]*SalesOrder
	shipments    []Shipment
	nextCustomer int
	nextOrder    int
}

// NewERP returns an ERP with no customers or orders.
func NewERP(options ERPOptions) *ERP {
	options.TokenLife = cmp.Or(options.TokenLife, 10*time.Minute)
	e := &ERP{
		System:       newSystem(options.Seed),
		options:      options,
		tokens:       map[string]time.Time{},
		keys:         map[string]keptAnswer{},
		discontinued: map[string]bool{DiscontinuedSKU: true},
		ordersByID:   map[string]*SalesOrder{},
		ordersByRef:  map[string][]*SalesOrder{},
		nextCustomer: cmp.Or(options.FirstNumber, 1),
		nextOrder:    cmp.Or(options.FirstNumber, 1),
	}
	e.Handler = e.newMux(
		route{name: RouteToken, handle: e.issueToken},
		e.read(RouteFindCustomers, e.findCustomers),
		e.write(RouteCreateCustomer, e.createCustomer),
		e.write(RouteCreateOrder, e.createOrder),
		e.read(RouteListOrders, e.listOrders),
		e.read(RouteOrderSummary, e.summariseOrders),
		e.read(RouteGetOrder, e.withOrder(getOrder)),
		e.write(RouteReplaceOrder, e.withOrder(e.updateOrder)),
		e.write(RoutePatchOrder, e.withOrder(e.updateOrder)),
		e.write(RouteCancelOrder, e.withOrder(cancelOrder)),
		e.write(RouteDeleteOrder, e.deleteOrder),
		e.read(RouteListShipments, e.listShipments),
	)
	return e
}

// HonourKeys switches the handling of Idempotency-Key on or off.
func (e *ERP) HonourKeys(on bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.options.HonourKeys = on
}

// SetDiscontinued makes the ERP refuse, or take again, orders with a SKU.
func (e *ERP) SetDiscontinued(sku string, discontinued bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.discontinued[sku] = discontinued
}

func (e *ERP) read(name string, handle func(*call) answer) route {
	return route{name: name, handle: func(c *call) answer {
		if !e.authorised(c) {
			return erpError(http.StatusUnauthorized, "token_no_valido", "El token no es válido o ha caducado.")
		}
		a := handle(c)
		if c.fault == ChangedContract {
			a.body = bytes.ReplaceAll(a.body, []byte(`"id":`), []byte(`"codigo":`))
		}
		return a
	}}
}

func (e *ERP) write(name string, handle func(*call) answer) route {
	rt := e.read(name, func(c *call) answer { return e.oncePerKey(c, handle) })
	rt.writes = true
	return rt
}

type keptAnswer struct {
	request string
	answer  answer
}

func (e *ERP) oncePerKey(c *call, handle func(*call) answer) answer {
	key := c.Header.Get("Idempotency-Key")
	if key == "" || !e.options.HonourKeys {
		return handle(c)
	}
	request := c.Method + " " + c.URL.Path + " " + string(c.body)
	if kept, ok := e.keys[key]; ok {
		if kept.request != request {
			return invalid("clave_reutilizada", "La clave de idempotencia ya se usó con otros datos.")
		}
		return kept.answer
	}
	a := handle(c)
	if c.applied {
		e.keys[key] = keptAnswer{request, a}
	}
	return a
}

func erpError(status int, code, message string) answer {
	return jsonAnswer(status, map[string]map[string]string{"error": {"code": code, "message": message}})
}

func invalid(code, message string) answer {
	return erpError(http.StatusUnprocessableEntity, code, message)
}

func malformed(err error) answer {
	return erpError(http.StatusBadRequest, "peticion_incorrecta", "No se entiende la petición: "+err.Error())
}
