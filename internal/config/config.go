// Package config reads relevo.yaml, checks it and compiles it. A Config never
// changes; a reload makes a new one.
package config

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // so that `timezone` works on a machine that has none

	"relevo/internal/config/mapping"
	"relevo/models"
)

// Config is the whole file.
type Config struct {
	Digest          string // tells one version of the file from another
	Version         int64  // set once it is about to run
	Text            string // as written, with any secret that it spells out
	Included        []Included
	Origin          Origin              // which gives a draft what this config has read, and nothing else
	SecretUses      map[string][]string // for each ${secret:NAME}, the addresses to which it may be sent
	Confined        bool                // see Origin.Stored
	Owner           string
	PublicURL       string // with no final slash; empty if it is not set
	DashboardURL    string // likewise; PublicURL unless it is set
	Timezone        *time.Location
	TrustedProxies  []netip.Prefix
	Sources         map[string]*Source
	Systems         map[string]*System
	Flows           map[string]*Flow
	Tables          map[string]*Table
	Reconciliations map[string]*Reconciliation
	Approvals       []Approval
	Calendars       map[string]*Calendar
	Deadlines       map[string]*Deadline
	Names           map[models.NameKind]Lineage
	Retention       Retention
	Alerts          Alerts
	OIDC            *OIDC  // nil without single sign-on
	Shown           string // the file, without its secrets
}

// The variables that each kind of expression may use.
var (
	eventScope  = mapping.Scope{"$headers", "$query", "$notice"}
	secretScope = mapping.Scope{"$secrets", "$session"}
	flowScope   = mapping.Scope{"$headers", "$query", "$body", "$event", "$steps", "$refs", "$item"}
	answerScope = mapping.Scope{"$status", "$headers", "$links", "$body", "$event", "$steps", "$refs", "$item"}
	stepScope   = withTables(flowScope)
	resultScope = withTables(answerScope)
	errorScope  = append(mapping.Scope{"$failure"}, answerScope...)
)

func (c *Config) read(o *object) {
	o.get("include") // see parseWhole
	o.definitions(o.get("jq"))
	c.readTables(o.get("tables"))
	c.Owner = o.need("owner", "who answers for dead letters and alerts, such as ops@example.com").text("")
	c.PublicURL = strings.TrimRight(o.get("public_url").address(), "/")
	c.DashboardURL = cmp.Or(strings.TrimRight(o.get("dashboard_url").address(), "/"), c.PublicURL)
	c.Timezone = o.get("timezone").zone()
	c.TrustedProxies = o.get("trusted_proxies").prefixes()

	c.Systems = named(o.get("systems"), c.readSystem)
	c.Sources = named(o.get("sources"), c.readSource)
	c.Flows = named(o.get("flows"), c.readFlow)
	c.readLineages(o)
	c.checkAfters(o.get("flows"))
	c.noteUsedReferences(o.get("flows").allText())
	c.Reconciliations = named(o.get("reconciliations"), c.readReconciliation)
	for _, item := range o.get("approvals").items() {
		item.object(c.readApproval)
	}
	c.Calendars = named(o.get("calendars"), c.readCalendar)
	c.Deadlines = named(o.get("deadlines"), c.readDeadline)
	o.get("retention").object(c.readRetention)
	o.get("alerts").object(c.readAlerts)
	if oidc := o.get("oidc"); oidc.set() {
		oidc.object(c.readOIDC)
	}
}

// Flow finds the flow of a delivery, which may be a source's fetch. It is nil
// if this config has none of that name.
func (c *Config) Flow(name string) *Flow {
	if source, fetches := strings.CutPrefix(name, fetchPrefix); fetches && c.Source(source) != nil {
		return c.Source(source).Fetch
	}
	return c.Flows[c.Present(models.FlowName, name)]
}

// StepNames lists every step as flow/step.
func (c *Config) StepNames() []string {
	names := []string{}
	for _, source := range c.Sources {
		for _, flow := range append([]*Flow{source.Fetch}, source.Flows...) {
			if flow == nil {
				continue
			}
			for _, step := range flow.Steps {
				names = append(names, flow.Name+"/"+step.Name)
			}
		}
	}
	for former := range c.Names[models.FlowName].Successors {
		for _, step := range c.Flow(former).Steps {
			names = append(names, former+"/"+step.Name)
		}
	}
	return names
}

// Owners lists those who answer for dead letters, some more than once.
func (c *Config) Owners() []string {
	owners := []string{c.Owner}
	for _, source := range c.Sources {
		owners = append(owners, source.Owner)
	}
	for _, system := range c.Systems {
		owners = append(owners, system.Owner)
	}
	for _, flow := range c.Flows {
		owners = append(owners, flow.Owner)
	}
	return slices.DeleteFunc(owners, func(owner string) bool { return owner == "" })
}
