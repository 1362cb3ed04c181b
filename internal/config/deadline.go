package config

import (
	"maps"
	"slices"
	"time"

	"relevo/models"
)

// longestDeadline is by the wall clock, so that counting a calendar's hours stays quick.
const longestDeadline = 5 * 366 * 24 * time.Hour

// Deadline is the time that entities of a kind have to reach a milestone.
type Deadline struct {
	Name     string
	Label    Label
	Kind     string
	Reach    string
	Of       string // the milestone that starts it; empty for the entity's first event
	Within   time.Duration
	Calendar *Calendar // nil if every hour counts
	Owner    string
}

func (c *Config) readDeadline(o *object) *Deadline {
	within := o.need("within", "the time allowed, such as 48h")
	d := &Deadline{
		Name: o.key, Label: o.get("label").label(), Owner: o.get("owner").text(c.Owner),
		Kind:  o.need("entity", "the kind that it watches: order, for entities such as order:1001").text(""),
		Reach: c.milestone(o.need("reach", "the milestone to reach, such as shipped")), Of: c.milestone(o.get("of")),
		Within: within.duration(time.Hour), Calendar: pick(o.get("calendar"), "calendar", c.Calendars),
	}
	if d.Kind != models.KindOf(d.Kind+":") {
		o.get("entity").fail("must be a kind alone: order, for entities such as order:1001")
	}
	if d.Reach != "" && d.Reach == d.Of {
		o.get("of").fail("is the milestone to reach, so the deadline could never be missed")
	}
	if d.Span() > longestDeadline {
		within.fail("must end within five years")
	}
	return d
}

// milestone refuses a name that nothing can reach, for which every entity would be late.
func (c *Config) milestone(v value) string {
	name, known := v.text(""), c.Milestones()
	if name != "" && !slices.Contains(known, name) {
		v.fail("no source or flow has the milestone %q; %s", name, hint(name, known))
	}
	return name
}

// Milestones lists the usual ones, and then those that only this config names.
func (c *Config) Milestones() []string {
	own := map[string]bool{}
	for _, source := range c.Sources {
		for name := range source.Event.Milestones {
			own[name] = true
		}
	}
	for _, flow := range c.Flows {
		own[flow.Milestone] = true
	}
	maps.DeleteFunc(own, func(name string, _ bool) bool { return name == "" || slices.Contains(models.UsualMilestones, name) })
	return slices.Concat(models.UsualMilestones, slices.Sorted(maps.Keys(own)))
}

// Due is when the time that began at start is up.
func (d *Deadline) Due(start time.Time) time.Time {
	if d.Calendar == nil {
		return start.Add(d.Within)
	}
	return d.Calendar.Add(start, d.Within)
}

// Span is about how long it runs by the wall clock, with room for some holidays.
func (d *Deadline) Span() time.Duration {
	if d.Calendar == nil {
		return d.Within
	}
	weeks := min(int(d.Within/max(d.Calendar.weekly(), time.Minute)), 1000) + 1
	return time.Duration(7*weeks+min(len(d.Calendar.Holidays), 5*weeks)) * 24 * time.Hour
}
