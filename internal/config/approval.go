package config

import (
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
)

const mostManagers = 5

// Approval is how many managers must approve a correction about more than an amount.
type Approval struct {
	Over     decimal.Decimal
	Currency string // empty for any
	Managers int
}

// A third decimal would let 1.000 pass for one.
var moneyText = regexp.MustCompile(`^(\d+(?:\.\d{1,2})?) *([A-Za-z]{3})?$`)

func (c *Config) readApproval(o *object) {
	over := o.need("over", "the amount above which it applies, such as 1000 EUR")
	rule := parsed(over, Approval{}, "an amount with no thousands mark, and its currency, such as 1000 EUR or 99.50 USD", func(text string) (Approval, bool) {
		parts := moneyText.FindStringSubmatch(strings.TrimSpace(text))
		if parts == nil {
			return Approval{}, false
		}
		return Approval{Over: decimal.RequireFromString(parts[1]), Currency: strings.ToUpper(parts[2])}, true
	})
	rule.Managers = o.need("managers", "how many must approve, such as 2").count(1, mostManagers)
	c.Approvals = append(c.Approvals, rule)
}

// ManagersFor is how many managers an amount calls for, or 0 if it is above no threshold.
// Relevo knows no rates of exchange, so a currency with no rule gets the strictest.
func (c *Config) ManagersFor(amount decimal.Decimal, currency string) (managers int) {
	strictest, hasRule := 0, false
	for _, rule := range c.Approvals {
		strictest = max(strictest, rule.Managers)
		if rule.Currency != "" && !strings.EqualFold(rule.Currency, strings.TrimSpace(currency)) {
			continue
		}
		if hasRule = true; amount.Abs().GreaterThan(rule.Over) {
			managers = max(managers, rule.Managers)
		}
	}
	if !hasRule && !amount.IsZero() {
		return strictest
	}
	return managers
}
