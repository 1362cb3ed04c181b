package provider

// odoo neither signs nor retries, and has no id for an event: the record's
// content stands in for one. It writes false for an empty field, and UTC with no zone.
var odoo = &Provider{
	Name:     "odoo",
	Branded:  true,
	Unsigned: true,
	IDShown:  "._model, ._id",
	Preset: Preset{
		ID:         `"\(._model | values):\(._id | values):\(fingerprint)"`,
		ByContent:  true,
		Type:       "._model",
		OccurredAt: odooChange,
		Entity:     entity("._model", "._id"),
		Milestones: odooMilestones,
		CreatedAt:  odooCreation,
		Aliases:    odooAliases,
		Search:     odooSearch,
		Show:       odooLabels,
	},
	// A fetched record does not name its model. The notice does, but that is anyone's
	// word unless the record is read from the model that it names.
	FetchedByKind: struct{ Field, Entity string }{"_model", orNull(entity("$notice._model", ".id"))},
	Fetched: Preset{
		Each:       `(objects | .result | arrays) // . | if type == "array" then .[] end`,
		Type:       `"record"`,
		OccurredAt: odooChange,
		Entity:     entity(`"odoo"`, ".id"),
		Milestones: odooMilestones,
		CreatedAt:  odooCreation,
		Aliases:    odooAliases,
		Search:     odooSearch,
		Show:       odooLabels,
	},
	Sample: `{
  "_action": "Send order(#17)", "_id": 1001, "_model": "sale.order", "id": 1001,
  "name": "S01001", "state": "sale", "amount_total": 34.5, "write_date": "2027-01-15 12:00:00"
}`,
}

const (
	odooChange     = `.write_date | strings + "Z"`
	odooCreation   = `.create_date | strings + "Z"`
	odooMilestones = `{cancelled: (.state | strings == "cancel")}`
	// On a record with no total, such as a contact, name is a person's and not a number.
	odooNumber = "select(.amount_total) | .name | strings"
)

var (
	odooAliases = []string{odooNumber, ".client_order_ref | strings"}
	odooSearch  = []string{".email | strings"}
	odooLabels  = map[string]string{
		"number":   odooNumber,
		"customer": ".partner_id[1]",
		"amount":   ".amount_total | numbers",
		"currency": ".currency_id[1]",
	}
)
