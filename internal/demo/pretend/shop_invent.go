package pretend

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"time"
	_ "time/tzdata" // the shop keeps Madrid time on any machine
)

const (
	firstOrderID     = 5_800_000_000_000
	regulars         = 400 // few enough that customers come back
	freeShippingFrom = Cents(6000)
)

var (
	madrid, _ = time.LoadLocation("Europe/Madrid")
	unaccent  = strings.NewReplacer("á", "a", "é", "e", "í", "i", "ó", "o", "ú", "u", "ü", "u", "ñ", "n")
)

// shopTime is a time as Shopify writes it: whole seconds, in the shop's zone.
func shopTime(t time.Time) time.Time { return t.Truncate(time.Second).In(madrid) }

// inventOrder depends only on its arguments, so a seed gives the same orders
// however the calls that place them interleave with others.
func inventOrder(seed uint64, number int, at time.Time, extra ...product) Order {
	dice := rand.New(rand.NewPCG(seed, uint64(number)))
	buyer, address := inventBuyer(seed, dice.IntN(regulars))
	id := firstOrderID + int64(number)*32_768
	at = shopTime(at)
	order := Order{
		ID: id, GraphQLID: fmt.Sprintf("gid://shopify/Order/%d", id),
		Name: fmt.Sprintf("#%d", number), OrderNumber: number,
		Email: buyer.Email, ContactEmail: buyer.Email, CustomerLocale: "es-ES",
		CreatedAt: at, ProcessedAt: at, UpdatedAt: at,
		Confirmed: true, SourceName: "web", FinancialStatus: "paid",
		PaymentGatewayNames: []string{pick(dice, []string{"shopify_payments", "redsys", "bizum", "paypal"})},
		Currency:            "EUR", PresentmentCurrency: "EUR", TaxesIncluded: true,
		Customer: buyer, BillingAddress: address, ShippingAddress: address,
	}
	if dice.IntN(5) == 0 {
		order.Note = new(pick(dice, notes))
	}
	for _, i := range dice.Perm(len(catalogue))[:1+dice.IntN(4)] {
		order.addLine(catalogue[i], 1+dice.IntN(3))
	}
	for _, p := range extra {
		order.addLine(p, 1)
	}
	order.addUp()
	order.ShippingLines = []ShippingLine{shippingFor(order.SubtotalPrice)}
	order.addUp()
	return order
}

func (o *Order) addLine(p product, quantity int) {
	o.LineItems = append(o.LineItems, LineItem{
		ID:        o.ID*2 + int64(len(o.LineItems)),
		ProductID: 8_100_000_000_000 + int64(crc32.ChecksumIEEE([]byte(p.sku))),
		SKU:       p.sku, Title: p.title, Vendor: p.vendor, Quantity: quantity, Price: p.price, Grams: p.grams,
		Taxable: true, RequiresShipping: true, TaxLines: iva(p.iva),
	})
}

func shippingFor(subtotal Cents) ShippingLine {
	if subtotal >= freeShippingFrom {
		return ShippingLine{Title: "Envío gratuito", Code: "GRATIS", TaxLines: iva(21)}
	}
	return ShippingLine{Title: "Envío estándar (48 h)", Code: "ESTANDAR", Price: 495, TaxLines: iva(21)}
}

func inventBuyer(seed uint64, n int) (Buyer, Address) {
	dice := rand.New(rand.NewPCG(^seed, uint64(n)))
	first, surname := pick(dice, firstNames), pick(dice, surnames)
	last := surname + " " + pick(dice, surnames)
	email := unaccent.Replace(strings.ToLower(fmt.Sprintf("%s.%s%d@%s", first, surname, n, pick(dice, mailDomains))))
	phone := fmt.Sprintf("+346%08d", dice.IntN(100_000_000))
	town := pick(dice, cities)
	address := Address{
		Name: first + " " + last, FirstName: first, LastName: last,
		Address1: fmt.Sprintf("%s, %d", pick(dice, streets), 1+dice.IntN(90)),
		Address2: fmt.Sprintf("%d.º %c", 1+dice.IntN(7), 'A'+dice.IntN(4)),
		Zip:      town.zip, City: town.name, Province: town.province, ProvinceCode: town.provinceCode,
		Country: "Spain", CountryCode: "ES", Phone: phone,
	}
	if dice.IntN(8) == 0 {
		address.Company = new(pick(dice, companies))
	}
	return Buyer{
		ID:    7_200_000_000_000 + int64(crc32.ChecksumIEEE([]byte(email))),
		Email: email, FirstName: first, LastName: last, Phone: phone, State: "enabled", VerifiedEmail: true,
	}, address
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }
