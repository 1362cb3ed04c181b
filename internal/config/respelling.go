package config

import (
	"cmp"
	"maps"
	"slices"

	"relevo/models"
)

// A Respelling is one of the rules by which Relevo recognises what it has done, as two configs spell it.
type Respelling struct {
	Of            models.Finding
	Place         models.RehearsalPlace // in the second config
	Before, After string
}

// RespelledOnce is a step's `once`.
func RespelledOnce(of *Flow, was, is *Step) Respelling {
	return Respelling{models.FindingOnce, models.RehearsalPlace{Flow: of.Name, Step: is.Name}, was.Once.Spelling(), is.Once.Spelling()}
}

// RespelledIdentity is the key and the entity of a source's events.
func RespelledIdentity(was, is *Source) (key, entity Respelling) {
	keyRule := func(source *Source) string {
		if source.Poll != nil && !source.TakesWebhooks() {
			return source.Poll.Key.Source
		}
		return source.Event.IDShown
	}
	place := models.RehearsalPlace{Source: is.Name}
	return Respelling{models.FindingKey, place, keyRule(was), keyRule(is)},
		Respelling{models.FindingEntity, place, was.Event.Entity.Spelling(), is.Event.Entity.Spelling()}
}

// Respellings gives them all, under their places in this config. source and flow find a name in the other.
func (c *Config) Respellings(source func(string) *Source, flow func(string) *Flow) map[models.RehearsalPlace][]Respelling {
	all := map[models.RehearsalPlace][]Respelling{}
	for name, was := range c.Sources {
		if is := source(name); is != nil {
			key, entity := RespelledIdentity(was, is)
			all[models.RehearsalPlace{Source: name}] = []Respelling{key, entity}
		}
	}
	for name, of := range c.Flows {
		for _, was := range of.Steps {
			if is := flow(name).Step(was.Name); is != nil && was.Once != nil {
				all[models.RehearsalPlace{Flow: name, Step: was.Name}] = []Respelling{RespelledOnce(flow(name), was, is)}
			}
		}
	}
	return all
}

// RespelledBy gives the present spellings of those that another config spells in another way, in order. Either may be nil.
func (c *Config) RespelledBy(next *Config) (rules []string) {
	if c == nil || next == nil {
		return nil
	}
	for _, r := range slices.Concat(slices.Collect(maps.Values(c.Respellings(next.Source, next.Flow)))...) {
		if r.Before != r.After {
			rules = append(rules, cmp.Or(r.Before, r.After))
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}
