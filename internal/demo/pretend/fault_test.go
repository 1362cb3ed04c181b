package pretend_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"relevo/internal/demo/pretend"
)

func TestFaults(t *testing.T) {
	t.Parallel()
	tests := []struct {
		fault      pretend.Fault
		status     int // 0 is no answer
		retryAfter string
		text       string
		orders     int
	}{
		{fault: pretend.Fault{Kind: pretend.Slow, Delay: time.Millisecond}, status: 201, orders: 1},
		{fault: pretend.Fault{Kind: pretend.Down}, status: 503},
		{fault: pretend.Fault{Kind: pretend.Down, RetryAfter: time.Minute}, status: 503, retryAfter: "60"},
		{fault: pretend.Fault{Kind: pretend.Throttled}, status: 429, retryAfter: "1"},
		{fault: pretend.Fault{Kind: pretend.Cut}, orders: 1},
		{fault: pretend.Fault{Kind: pretend.Forgetful}, status: 201, text: `"id":"PV-00001"`},
		{fault: pretend.Fault{Kind: pretend.ChangedContract}, status: 201, text: `"codigo":"PV-00001"`, orders: 1},
	}
	for _, tt := range tests {
		t.Run(string(tt.fault.Kind), func(t *testing.T) {
			t.Parallel()
			erp, c := signedInERP(t, pretend.ERPOptions{})
			erp.SetFault(tt.fault)
			got, err := c.try(t.Context(), "POST", "/api/orders", anOrder)
			equal(t, "cut", err != nil, tt.status == 0)
			equal(t, "status", got.status, tt.status)
			equal(t, "Retry-After", got.header.Get("Retry-After"), tt.retryAfter)
			equal(t, got.body+" has "+tt.text, strings.Contains(got.body, tt.text), true)
			equal(t, "orders", len(erp.Orders()), tt.orders)
			logged := erp.Requests(pretend.RouteCreateOrder)[0]
			equal(t, "logged fault", logged.Fault, tt.fault.Kind)
			equal(t, "logged as applied", logged.Applied, tt.orders == 1)
		})
	}
}

func TestFaultStrikesTheNextRequestsOfItsRoute(t *testing.T) {
	t.Parallel()
	erp, c := signedInERP(t, pretend.ERPOptions{})
	erp.SetFault(pretend.Fault{Kind: pretend.Down, Route: pretend.RouteCreateOrder, Next: 2})
	c.call("GET", "/api/orders", "", 200)
	c.call("POST", "/api/orders", anOrder, 503)
	c.call("POST", "/api/orders", anOrder, 503)
	c.call("POST", "/api/orders", anOrder, 201)
	equal(t, "fault", erp.Fault(), pretend.Fault{})
}

func TestFaultStrikesAShare(t *testing.T) {
	t.Parallel()
	erp, c := signedInERP(t, pretend.ERPOptions{Seed: 1})
	erp.SetFault(pretend.Fault{Kind: pretend.Forgetful, Share: 0.25})
	for range 200 {
		c.call("POST", "/api/orders", anOrder, 201)
	}
	if kept := len(erp.Orders()); kept < 130 || kept > 170 {
		t.Errorf("kept %d of 200 orders, want about 150", kept)
	}
}

func TestSlowSystemCommitsAfterTheCallerLeft(t *testing.T) {
	t.Parallel()
	erp, c := signedInERP(t, pretend.ERPOptions{})
	erp.SetFault(pretend.Fault{Kind: pretend.Slow, Delay: time.Hour})
	ctx, leave := context.WithCancel(t.Context())
	go func() {
		defer leave()
		_ = erp.Await(ctx, func() bool { return len(erp.Requests(pretend.RouteCreateOrder)) == 1 })
	}()
	_, err := c.try(ctx, "POST", "/api/orders", anOrder)
	equal(t, "answered", err == nil, false)
	equal(t, "orders while held", len(erp.Orders()), 0)

	erp.Heal()
	equal(t, "waiting for the order", erp.Await(t.Context(), func() bool { return len(erp.Orders()) == 1 }), nil)
}
