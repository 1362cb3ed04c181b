package config

import (
	"maps"
	"slices"

	"relevo/models"
)

// Lineage is the names of one kind: those that the config has, and what became of others.
type Lineage struct {
	Live       []string          // sorted
	Successors map[string]string // by former name, from `was`
	Retired    []string
	Groups     map[string]string // of flows
}

func (c *Config) readLineages(o *object) {
	live := map[models.NameKind][]string{
		models.SourceName: slices.Sorted(maps.Keys(c.Sources)),
		models.SystemName: slices.Sorted(maps.Keys(c.Systems)),
		models.FlowName:   slices.Sorted(maps.Keys(c.Flows)),
	}
	c.Names = map[models.NameKind]Lineage{}
	o.get("retired").object(func(retired *object) {
		for _, kind := range models.NameKinds {
			section := string(kind) + "s"
			c.Names[kind] = readLineage(kind, live[kind], o.get(section), retired.get(section))
		}
	})
	for name, flow := range c.Flows {
		c.Names[models.FlowName].Groups[name] = flow.Group
	}
}

func readLineage(kind models.NameKind, live []string, section, retired value) Lineage {
	l := Lineage{Live: live, Successors: map[string]string{}, Groups: map[string]string{}}
	gone := func(item value) (name string, ok bool) {
		switch name = item.text(""); {
		case !validName.MatchString(name):
			item.fail(nameRule)
		case slices.Contains(live, name):
			item.fail("the %s %s is still in the config", kind, name)
		case l.Successors[name] != "":
			item.fail("%s is already in the `was` of %s, and a name has one successor", name, l.Successors[name])
		default:
			return name, true
		}
		return name, false
	}
	for _, successor := range live {
		for _, item := range section.member(successor).member("was").items() {
			if name, ok := gone(item); ok {
				l.Successors[name] = successor
			}
		}
	}
	for _, item := range retired.items() {
		if name, ok := gone(item); ok {
			l.Retired = append(l.Retired, name)
		}
	}
	return l
}

// Present is what a name that was stored is now called.
func (c *Config) Present(kind models.NameKind, name string) string {
	if successor := c.Names[kind].Successors[name]; successor != "" {
		return successor
	}
	return name
}

// Source finds a source by its name, or by one in its `was`. It is nil if there is none.
func (c *Config) Source(name string) *Source { return c.Sources[c.Present(models.SourceName, name)] }

// System finds a system as Source finds a source.
func (c *Config) System(name string) *System { return c.Systems[c.Present(models.SystemName, name)] }
