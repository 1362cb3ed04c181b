package pretend

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// orderForm is what a caller may say about an order. What it leaves out stays.
type orderForm struct {
	Ref        reference   `json:"ref"`
	ExternalID reference   `json:"external_id"`
	CustomerID string      `json:"customer_id"`
	State      string      `json:"state"`
	Currency   string      `json:"currency"`
	Total      *Cents      `json:"total"`
	Note       string      `json:"note"`
	Lines      []SalesLine `json:"lines"`
}

// reference is text that may arrive as a number.
type reference string

func (r *reference) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		*r = reference(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(r))
}

// fill returns the order as the form leaves it.
func (f orderForm) fill(order SalesOrder) SalesOrder {
	order.CustomerID = cmp.Or(f.CustomerID, order.CustomerID)
	order.ExternalID = cmp.Or(string(f.ExternalID), order.ExternalID)
	order.State = cmp.Or(f.State, order.State)
	order.Currency = cmp.Or(f.Currency, order.Currency)
	order.Note = cmp.Or(f.Note, order.Note)
	if f.Total != nil {
		order.Total = *f.Total
	}
	if f.Lines != nil {
		order.Lines = f.Lines
	}
	order.touch()
	return order
}

func (e *ERP) readOrderForm(c *call) (form orderForm, refusal *answer) {
	if err := json.Unmarshal(c.body, &form); err != nil {
		return form, new(malformed(err))
	}
	if !slices.Contains([]string{"", StateConfirmed, StateCancelled}, form.State) {
		return form, new(invalid("estado_desconocido", fmt.Sprintf("El estado %s no existe.", form.State)))
	}
	if form.CustomerID != "" && !slices.ContainsFunc(e.customers, func(c Customer) bool { return c.ID == form.CustomerID }) {
		return form, new(invalid("cliente_desconocido", fmt.Sprintf("El cliente %s no existe.", form.CustomerID)))
	}
	for _, line := range form.Lines {
		if e.discontinued[line.SKU] {
			message := fmt.Sprintf("El artículo %s está descatalogado y no admite pedidos.", line.SKU)
			return form, new(invalid("articulo_descatalogado", message))
		}
	}
	return form, nil
}

func (e *ERP) createOrder(c *call) answer {
	form, refusal := e.readOrderForm(c)
	if refusal != nil {
		return *refusal
	}
	if form.Ref == "" || form.Total == nil {
		return invalid("datos_incompletos", "El pedido necesita una referencia (ref) y un importe (total).")
	}
	order := form.fill(SalesOrder{
		ID: fmt.Sprintf("PV-%05d", e.nextOrder), Ref: string(form.Ref),
		State: StateConfirmed, Currency: "EUR", Lines: []SalesLine{},
	})
	order.CreatedAt = order.UpdatedAt
	e.nextOrder++
	c.apply(func() {
		e.orders = append(e.orders, &order)
		e.ordersByID[order.ID] = &order
		e.ordersByRef[order.Ref] = append(e.ordersByRef[order.Ref], &order)
	})
	return jsonAnswer(http.StatusCreated, order)
}

func (e *ERP) updateOrder(c *call, order *SalesOrder) answer {
	form, refusal := e.readOrderForm(c)
	if refusal != nil {
		return *refusal
	}
	return changeOrder(c, order, form)
}

func cancelOrder(c *call, order *SalesOrder) answer {
	return changeOrder(c, order, orderForm{State: StateCancelled})
}

func changeOrder(c *call, order *SalesOrder, form orderForm) answer {
	changed := form.fill(*order)
	c.apply(func() { *order = changed })
	return jsonAnswer(http.StatusOK, changed)
}

func (e *ERP) deleteOrder(c *call) answer {
	if order := e.ordersByID[c.PathValue("id")]; order != nil {
		c.apply(func() {
			same := func(o *SalesOrder) bool { return o == order }
			e.orders = slices.DeleteFunc(e.orders, same)
			e.ordersByRef[order.Ref] = slices.DeleteFunc(e.ordersByRef[order.Ref], same)
			delete(e.ordersByID, order.ID)
		})
	}
	return answer{status: http.StatusNoContent}
}
