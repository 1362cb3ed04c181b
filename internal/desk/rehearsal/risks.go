package rehearsal

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// This file finds the changes that would have Relevo forget what it has done, and so do it twice.

func (c comparison) noteRisks() {
	for _, f := range c.nameRisks() {
		if c.before.goesBy(f.nameKind, f.why.Args["missing"]) {
			c.add(f.finding)
		}
	}
	c.noteIdentity()
	for _, q := range c.after.requests {
		if q.pair == nil || q.lookup > 0 || q.pair.row.OnceHash == nil {
			continue
		}
		c.met[q.pair.place()] = true
		if !bytes.Equal(q.pair.row.OnceHash, q.row.OnceHash) {
			c.add(onceRisk(q.flow, q.pair.step, q.step))
		}
	}
}

func (c comparison) noteIdentity() {
	if !c.before.identified() || !c.after.identified() || strings.HasPrefix(c.before.arrival.Event.Entity, models.NoticePrefix) {
		return
	}
	was, is := c.before.arrival, c.after.arrival
	c.met[models.RehearsalPlace{Source: was.Source.Name}] = true
	key, entity := identityRisks(was.Source, is.Source)
	quote := func(before, after string) func(*mask.Masker) (_, _ string) {
		return func(m *mask.Masker) (_, _ string) {
			return m.Text(mask.Name(before, was.Event.PersonalParts...)), m.Text(mask.Name(after, is.Event.PersonalParts...))
		}
	}
	if key.quote = quote(was.Event.Key, is.Event.Key); was.Event.Key != is.Event.Key {
		c.add(key)
	}
	if entity.quote = quote(was.Event.Entity, is.Event.Entity); c.before.entity() != c.after.entity() {
		c.add(entity)
	}
}

// entity leaves out the source's name where that only stands in for a rule, since `was` may change it.
func (p *run) entity() string {
	if p.arrival.Source.Event.Entity != nil {
		return p.arrival.Event.Entity
	}
	return strings.TrimPrefix(p.arrival.Event.Entity, p.arrival.Source.Name+":")
}

func spelled(template *mapping.Template) string { return cmp.Or(template, &mapping.Template{}).Source }

func onceRisk(of *config.Flow, was, is *config.Step) finding {
	return finding{kind: models.FindingOnce, place: models.RehearsalPlace{Flow: of.Name, Step: is.Name}, before: spelled(was.Once), after: spelled(is.Once)}
}

func identityRisks(was, is *config.Source) (key, entity finding) {
	keyRule := func(source *config.Source) string {
		if source.Poll != nil && !source.TakesWebhooks() {
			return source.Poll.Key.Source
		}
		return source.Event.IDShown
	}
	place := models.RehearsalPlace{Source: is.Name}
	return finding{kind: models.FindingKey, place: place, before: keyRule(was), after: keyRule(is)},
		finding{kind: models.FindingEntity, place: place, before: spelled(was.Event.Entity), after: spelled(is.Event.Entity)}
}

type nameRisk struct {
	finding
	nameKind models.NameKind
}

// nameRisks are the names whose writes would wait under the draft, and do not now.
func (r *rehearser) nameRisks() (risks []nameRisk) {
	for kind, reasons := range r.draft.blocked {
		for name, why := range reasons {
			if r.running.blocked[kind][name] == nil {
				risks = append(risks, nameRisk{finding{kind: models.FindingName, before: why.Args["missing"], after: name, why: why}, kind})
			}
		}
	}
	return risks
}

func (p *run) goesBy(kind models.NameKind, name string) bool {
	switch kind {
	case models.SourceName:
		return p.arrival != nil && p.arrival.Source.Name == name
	case models.FlowName:
		return slices.ContainsFunc(p.courses, func(c *course) bool { return c.flow != nil && c.flow.Name == name })
	}
	return slices.ContainsFunc(p.requests, func(q *request) bool { return q.step.System.Name == name })
}

// noteUntriedRisks goes by the spelling of the rules that no event has tried, since older orders may still depend on them.
func (r *rehearser) noteUntriedRisks() {
	note := func(f finding, tried bool) {
		if !tried && f.before != f.after {
			r.report.groupOf(f)
		}
	}
	for _, f := range r.nameRisks() {
		note(f.finding, false)
	}
	for place, findings := range respellings(r.running.Config, r.draft.source, r.draft.Flow) {
		for _, f := range findings {
			note(f, r.met[place])
		}
	}
}

// respellings has the rules by which Relevo remembers, as both configs spell them, under their places in the running one.
func respellings(running *config.Config, source func(string) *config.Source, flow func(string) *config.Flow) map[models.RehearsalPlace][]finding {
	all := map[models.RehearsalPlace][]finding{}
	for name, was := range running.Sources {
		if is := source(name); is != nil {
			key, entity := identityRisks(was, is)
			all[models.RehearsalPlace{Source: name}] = []finding{key, entity}
		}
	}
	for name, of := range running.Flows {
		for _, was := range of.Steps {
			if is := flow(name).Step(was.Name); is != nil && was.Once != nil {
				all[models.RehearsalPlace{Flow: name, Step: was.Name}] = []finding{onceRisk(flow(name), was, is)}
			}
		}
	}
	return all
}

// MayForget reports, with no rehearsal, whether a draft spells a `once`, an entity or an event's key in another way. It may be nil.
func MayForget(running, draft *config.Config) bool {
	if draft == nil {
		return false
	}
	all := slices.Concat(slices.Collect(maps.Values(respellings(running, draft.Source, draft.Flow)))...)
	return slices.ContainsFunc(all, func(f finding) bool { return f.before != f.after })
}

// mostNewKeys bounds the memory of keyConflict. Events that far apart are seldom of one order.
const mostNewKeys = 10_000

type keyOf struct{ source, hash string }

type firstUse struct {
	event       models.EventID
	fingerprint string
}

// keyConflict says why the draft would set an event aside, if its new key is that of an earlier one with other data.
func (c comparison) keyConflict() *models.Reason {
	a := c.after.arrival
	if !c.before.identified() || !c.after.identified() || c.before.arrival.Event.Key == a.Event.Key {
		return nil
	}
	key, own := keyOf{a.Source.Name, string(a.Event.KeyHash)}, firstUse{a.Event.ID, a.Event.Type + string(a.Fingerprint())}
	if first, taken := c.newKeys[key]; taken && first.fingerprint != own.fingerprint {
		return models.Because(models.KeyReused, "first", first.event.String())
	}
	if len(c.newKeys) >= mostNewKeys {
		clear(c.newKeys)
	}
	c.newKeys[key] = own
	return nil
}
