//go:build vendure

package business

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	. "relevo/test/apptest"
)

// The variants' ids, in the order that the seed makes them.
const (
	oil = iota + 1
	cheese
	ham
	wine
	saffron // of which there are only two
)

// shop is Vendure, as its customers and its staff use it.
type shop struct {
	*side
	staff  string // their session
	random *rand.Rand
}

func newShop(r *Rig) *shop {
	s := &shop{side: newSide(r, "shop", "vendure", "shop"), random: rand.New(rand.NewPCG(5, 6))}
	s.operation = regexp.MustCompile(`\w+\((input|id|options|username):`)
	s.write = regexp.MustCompile(`\((input|id):`)
	r.Env["VENDURE_URL"] = r.System("VENDURE_PROXY", s.proxy).URL + "/admin-api"
	r.Env["VENDURE_USER"], r.Env["VENDURE_PASSWORD"] = "relevo", password
	return s
}

// mutate runs mutations in turn, in a session that the first call opens.
func (s *shop) mutate(api string, session *string, mutations ...string) {
	s.T.Helper()
	var fields []string
	for i, mutation := range mutations {
		fields = append(fields, fmt.Sprintf("m%d: %s { __typename }", i, mutation))
	}
	query := "mutation { " + strings.Join(fields, " ") + " }"
	body, _ := json.Marshal(map[string]string{"query": query})
	response, answer, err := s.post(api, *session, string(body)) //nolint:bodyclose // post has
	s.Must(err)
	if text := string(answer); strings.Contains(text, `"errors"`) || strings.Contains(text, `Error"`) {
		s.T.Fatalf("%s: %s", query, answer)
	}
	if *session == "" {
		*session = "Bearer " + response.Header.Get("Vendure-Auth-Token")
	}
}

func (s *shop) asStaff(mutation string) {
	s.T.Helper()
	if s.staff == "" {
		s.mutate("/admin-api", &s.staff, fmt.Sprintf(`login(username: "superadmin", password: %q)`, password))
	}
	s.mutate("/admin-api", &s.staff, mutation)
}

func (s *shop) setStock(variant, quantity int) {
	s.asStaff(fmt.Sprintf(`updateProductVariants(input: [{id: %d, stockOnHand: %d}])`, variant, quantity))
}

func (s *shop) cancel(o *order) {
	s.asStaff(fmt.Sprintf(`cancelOrder(input: {orderId: %s, cancelShipping: true})`, o.id))
}

func (s *shop) settle(o *order) {
	s.asStaff(fmt.Sprintf(`settlePayment(id: %s)`, s.rows(`SELECT id::text FROM payment WHERE "orderId"::text = $1`, o.id)[0]))
}

// place has a guest buy two or more of each variant, and pay. Guests come back, and some have moved or are billed elsewhere.
func (s *shop) place(fate fate, variants ...int) *order {
	s.T.Helper()
	var steps []string
	for _, variant := range variants {
		quantity := 2
		if variant != saffron {
			quantity += s.random.IntN(6)
		}
		steps = append(steps, fmt.Sprintf(`addItemToOrder(productVariantId: %d, quantity: %d)`, variant, quantity))
	}
	guest := s.random.IntN(1 + *orderCount/4)
	address := func(street string) string {
		return fmt.Sprintf(`(input: {fullName: "Begoña O'Shea %d", streetLine1: %q, city: "Logroño", postalCode: "26001", countryCode: "ES"})`, guest, street)
	}
	steps = append(steps,
		fmt.Sprintf(`setCustomerForOrder(input: {firstName: "Begoña", lastName: "O'Shea %d", emailAddress: "guest%[1]d@example.com"})`, guest),
		"setOrderShippingAddress"+address(fmt.Sprintf(`Calle "Mayor", %d`, 1+s.random.IntN(2))))
	if s.random.IntN(3) == 0 {
		steps = append(steps, "setOrderBillingAddress"+address("Gran Vía, 9"))
	}
	if s.random.IntN(3) == 0 {
		steps = append(steps, `applyCouponCode(couponCode: "SIETE")`)
	}
	method := "card"
	if fate == paidLate {
		method = "transfer"
	}
	steps = append(steps, `setOrderShippingMethod(shippingMethodId: [1])`,
		`transitionOrderToState(state: "ArrangingPayment")`, `addPaymentToOrder(input: {method: "`+method+`", metadata: {}})`)

	var session string
	s.mutate("/shop-api", &session, steps[0])
	s.mutate("/shop-api", &session, steps[1:]...)
	id, code, _ := strings.Cut(s.rows(`SELECT id || ' ' || code FROM "order" ORDER BY id DESC LIMIT 1`)[0], " ")
	return &order{id: id, code: code, fate: fate}
}

// basket is one to three variants, of those that don't run out.
func (s *shop) basket() []int {
	variants := []int{oil, cheese, ham, wine}
	s.random.Shuffle(len(variants), func(i, j int) { variants[i], variants[j] = variants[j], variants[i] })
	return variants[:1+s.random.IntN(3)]
}
