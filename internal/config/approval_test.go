package config

import (
	"strings"
	"testing"

	"github.com/shopspring/decimal"
)

func TestAnAmountCallsForTheManagersOfItsCurrency(t *testing.T) {
	t.Parallel()
	cfg, err := Parse("relevo.yaml", []byte(`
owner: ops@example.com
approvals: [{over: 10000 EUR, managers: 3}, {over: 1000 eur, managers: 2}, {over: 99.50 USD, managers: 1}]`))
	if err != nil {
		t.Fatal(err)
	}
	for money, want := range map[string]int{
		"1000.00 EUR": 0, "1000.01 EUR": 2, "-1000.01 eur": 2, "10000.01 EUR": 3, "99.50 USD": 0, "50000 USD": 1, "1 GBP": 3, "1 ": 3, "0 GBP": 0,
	} {
		amount, currency, _ := strings.Cut(money, " ")
		if got := cfg.ManagersFor(decimal.RequireFromString(amount), currency); got != want {
			t.Errorf("%s calls for %d managers, want %d", money, got, want)
		}
	}
}

func TestAThresholdThatCouldBeMisreadIsRefused(t *testing.T) {
	t.Parallel()
	for _, over := range []string{"1.000 EUR", "1,000 EUR", "-5 EUR", "1000 euros", "EUR"} {
		_, err := Parse("relevo.yaml", []byte("owner: ops@example.com\napprovals: [{over: '"+over+"', managers: 2}]"))
		if err == nil || !strings.Contains(err.Error(), "no thousands mark") {
			t.Errorf("%s gave %v", over, err)
		}
	}
}
