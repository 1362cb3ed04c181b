package pretend

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Customer is the ERP's record of a customer.
type Customer struct {
	ID      string `json:"id"`
	Email   string `json:"email"`
	Name    string `json:"name"`
	Company string `json:"company"`
	Phone   string `json:"phone"`
	City    string `json:"city"`
}

// Customers returns every customer, oldest first.
func (e *ERP) Customers() []Customer {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.customers)
}

func (e *ERP) findCustomers(c *call) answer {
	query, found := c.URL.Query(), []Customer{}
	for _, customer := range e.customers {
		if !query.Has("email") || strings.EqualFold(customer.Email, query.Get("email")) {
			found = append(found, customer)
		}
	}
	return jsonAnswer(http.StatusOK, map[string][]Customer{"items": found})
}

func (e *ERP) createCustomer(c *call) answer {
	var customer Customer
	if err := json.Unmarshal(c.body, &customer); err != nil {
		return malformed(err)
	}
	if customer.Name == "" || !strings.Contains(customer.Email, "@") {
		return invalid("datos_incompletos", "El cliente necesita un nombre y un correo electrónico.")
	}
	customer.ID = fmt.Sprintf("CL-%05d", e.nextCustomer)
	e.nextCustomer++
	c.apply(func() { e.customers = append(e.customers, customer) })
	return jsonAnswer(http.StatusCreated, customer)
}
