package demo

import (
	"context"
	"crypto/rand"
	_ "embed" // for relevo.yaml
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/internal/demo/pretend"
)

//go:embed relevo.yaml
var configTemplate string

var secretNames = []string{"SHOP_SECRET", "SHOP_TOKEN", "ERP_SECRET", "CRM_PASSWORD"}

// World is the pretend shop, ERP and CRM, each serving on a port of its own.
type World struct {
	Shop *pretend.Shop
	ERP  *pretend.ERP
	CRM  *pretend.CRM

	env      map[string]string
	servers  []*http.Server
	gateways map[string]*gateway // by the variable that holds the address
}

// NewWorld starts the three systems.
func NewWorld(ctx context.Context, seed uint64) (*World, error) {
	w := &World{env: map[string]string{"OPENED": "2999-01-01"}, gateways: map[string]*gateway{}}
	w.env["POLLED_SINCE"] = time.Now().Add(-polledFor).UTC().Format(time.RFC3339)
	for _, name := range secretNames {
		w.env[name] = rand.Text()
	}
	w.Shop = pretend.NewShop(pretend.ShopOptions{Seed: seed, Secret: w.env["SHOP_SECRET"], Token: w.env["SHOP_TOKEN"]})
	w.ERP = pretend.NewERP(pretend.ERPOptions{Seed: seed, ClientID: "relevo", ClientSecret: w.env["ERP_SECRET"]})
	w.CRM = pretend.NewCRM(pretend.CRMOptions{Seed: seed, User: "relevo", Password: w.env["CRM_PASSWORD"]})

	for name, handler := range map[string]http.Handler{"SHOP_URL": w.Shop, "ERP_URL": w.ERP, "CRM_URL": w.CRM} {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			w.Close()
			return nil, err
		}
		w.gateways[name] = &gateway{Handler: handler}
		server := &http.Server{Handler: w.gateways[name], ReadHeaderTimeout: 10 * time.Second}
		w.env[name], w.servers = "http://"+listener.Addr().String(), append(w.servers, server)
		go func() { _ = server.Serve(listener) }() // it ends with Close
	}
	return w, nil
}

// configText is the demo's config, with this world's addresses. Its secrets are named as the database keeps them.
func (w *World) configText() string {
	var pairs []string
	for name, value := range w.env {
		if slices.Contains(secretNames, name) {
			value = config.SecretReference(name)
		}
		pairs = append(pairs, "${"+name+"}", value)
	}
	return strings.NewReplacer(pairs...).Replace(configTemplate)
}

// Heal ends every fault.
func (w *World) Heal() {
	w.Shop.Heal()
	w.ERP.Heal()
	w.CRM.Heal()
}

// Close stops the three systems.
func (w *World) Close() {
	w.Heal()
	for _, server := range w.servers {
		_ = server.Close() // nothing of theirs is worth keeping
	}
}
