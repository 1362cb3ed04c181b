package mask

import (
	"regexp"
	"slices"
	"strings"

	"relevo/internal/mapping"
)

// field is a member of an object, with what tells its meaning.
type field struct {
	name     string
	parent   string
	siblings []string
	value    any
}

var (
	wordShape = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+`)

	// Found anywhere in a name, once its words are run together.
	privateParts = strings.Fields(`
		email mailaddress correo phone telefono teléfono mobile movil móvil celular
		address direccion dirección domicilio street zipcode postal postcode latitude longitude
		firstname lastname fullname givenname familyname middlename surname username apellido razonsocial
		birth nacimiento passport pasaporte taxid taxnumber vatid vatnumber vatregistration nationalid
		iban accountnumber bankaccount routingnumber cardnumber cardholder creditcard
		password passwd passphrase contrasena contraseña secret token apikey accesskey privatekey orderkey
		authorization cookie signature hmac sessionid credential orderstatusurl receipturl`)
	// Found only as whole words, since they are also parts of harmless ones.
	privateWords = strings.Fields(`mail tel fax zip city ciudad calle poblacion nif cif dni nie ssn rfc cuit cpf
		card tarjeta pan cvv cvc pwd pin clave ip session`)
	personWords = strings.Fields("customer cliente client buyer comprador payer recipient destinatario titular partner")
	places      = strings.Fields("shipping billing ship bill delivery envio envío facturacion facturación")
	nameWords   = strings.Fields("name nombre company empresa contact contacto")

	// A name in one of these, or beside one of these, is a thing's and not a person's.
	things     = strings.Fields("line lines item items product products variant tax taxes fee fees linea lineas articulo plan category tags")
	thingMarks = strings.Fields("sku quantity qty product_id cantidad")
	// Words that make a name a thing's, as in product_name.
	thingWords = append(strings.Fields("source file event topic method model status type field property app repository"), things...)

	orderNumber = regexp.MustCompile(`^#?[A-Z]{0,5}[-/#]?\d[\d/-]*(?:\.\d+)?[A-Z]{0,3}$`)
)

func wordsOf(name string) []string {
	words := wordShape.FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func anyOf(words, among []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(among, word) })
}

// Private reports whether a header, a parameter or a field so named holds
// personal data or a secret.
func Private(name string) bool { return private(field{name: name}) }

func private(f field) bool {
	words := wordsOf(f.name)
	joined := strings.Join(words, "")
	if slices.ContainsFunc(privateParts, func(part string) bool { return strings.Contains(joined, part) }) {
		return true
	}
	if joined == "vat" { // a rate or an amount, unless it starts with a country
		text := mapping.TextOf(f.value)
		return text != "" && text[0] >= 'A'
	}
	if anyOf(words, privateWords) {
		return true
	}
	if slices.Contains(personWords, joined) { // a name, where it is not an id or an object
		text, _ := f.value.(string)
		return text != "" && !strings.ContainsAny(text, "0123456789")
	}
	if (joined == "line" || joined == "addr") && anyOf(wordsOf(f.parent), places) {
		return true
	}
	if !anyOf(words, nameWords) || words[len(words)-1] == "id" {
		return false
	}
	text, isText := f.value.(string)
	if _, isObject := f.value.(map[string]any); isObject || isText && orderNumber.MatchString(text) {
		return false
	}
	if anyOf(words, personWords) || anyOf(wordsOf(f.parent), personWords) {
		return true
	}
	return !anyOf(words, thingWords) && !anyOf(wordsOf(f.parent), things) && !anyOf(f.siblings, thingMarks)
}

// isValueOfPrivatePair knows data that names its fields itself, as in
// {"key": "billing_phone", "value": "…"}.
func isValueOfPrivatePair(key string, object map[string]any) bool {
	if key != "value" && key != "propertyValue" {
		return false
	}
	return slices.ContainsFunc([]string{"key", "name", "property", "propertyName"}, func(label string) bool {
		name, _ := object[label].(string)
		return Private(name)
	})
}

// harmless names what stays readable inside a private object, such as an address.
func harmless(name string) bool {
	switch strings.ToLower(name) {
	case "id", "customer_id", "country", "country_code", "country_name", "province", "province_code", "brand", "@type", "state":
		return true
	}
	return false
}
