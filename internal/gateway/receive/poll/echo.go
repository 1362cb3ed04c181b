package poll

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/receive"
	"relevo/models"
)

// A write of Relevo's changes a record, or at least its date, and so the poll lists it. If a flow
// answers that with another write, two systems pass one change back and forth for ever.

// Echo is why a polled event was skipped.
const Echo models.Code = "poll_echo" // side

// eventsSearched is how many of an entity's last events are searched for writes.
const eventsSearched = 50

// bookkeeping matches the fields that a system changes at every write, whatever is written.
var bookkeeping = regexp.MustCompile(`(?i)updated|modified|modstamp|last_?update|date_upd|write_(date|uid)|etag$|sync_?token|(/|lock_?|row_?)(rev|revision|version)$`)

// A write is a request that Relevo has made to the polled system.
type write struct {
	EntityKey  uuid.UUID
	Source     string // of the event that caused it
	Request    models.Request
	Body       []byte
	FinishedAt *time.Time
}

// dropEchoes takes from the changes that Relevo itself has made the flows that would keep them going.
func (w *worker) dropEchoes(changes []*change) error {
	written := slices.ContainsFunc(slices.Collect(maps.Values(w.source.Config.Flows)), func(f *config.Flow) bool { return f.WritesTo(w.rules.System) })
	suspects := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool {
		return !written || c.arrival == nil || len(c.arrival.Flows) == 0 || c.last == nil || c.last.EventID == 0
	})
	if len(suspects) == 0 {
		return nil
	}
	var (
		bodies []*models.EventBody
		writes []*write
	)
	p := postgres.NewPipe(w.db)
	postgres.Select(p, &bodies, `SELECT event_id, content_type, body FROM event_bodies WHERE event_id = ANY($1)`,
		models.Column(suspects, func(c *change) int64 { return int64(c.last.EventID) }))
	postgres.Select(p, &writes, `
		SELECT DISTINCT ON (steps.id) wanted AS entity_key, event.source, request, steps.finished_at,
			CASE WHEN as_came THEN (SELECT body FROM event_bodies WHERE event_id = event.id) ELSE body END AS body
		FROM unnest($1::uuid[]) AS entity(wanted),
			LATERAL (SELECT id, source FROM stored_events WHERE entity_key = wanted ORDER BY id DESC LIMIT $2) AS event
		JOIN deliveries ON event_id = event.id JOIN steps ON delivery_id = deliveries.id
		WHERE (steps.system = ANY($3) AND writes AND tries > 0 AND steps.state IN ('pending', 'done') AND request IS NOT NULL) IS TRUE
		ORDER BY steps.id DESC`,
		models.UUIDs(models.Column(suspects, func(c *change) uuid.UUID { return c.arrival.Event.EntityKey }).Elements),
		eventsSearched, w.renamed.Kin(models.SystemName, w.rules.System.Name))
	if err := p.Flush(); err != nil {
		return err
	}
	for _, c := range suspects {
		if at := slices.IndexFunc(bodies, func(b *models.EventBody) bool { return b.EventID == c.last.EventID }); at >= 0 {
			before, _ := mapping.Decode(bodies[at].ContentType, bodies[at].Body) // it was read when it came
			w.dropEcho(c, difference(substanceOf(receive.ReadRecord(w.source, before)), substanceOf(c.record)), writes)
		}
	}
	return nil
}

func (w *worker) dropEcho(c *change, changed mapping.Leaves, writes []*write) {
	why, cause := models.Because(Echo, "side", w.rules.System.Name), w.causeOf(c, changed, writes)
	switch {
	// Two polls that name their entities differently hide their writes from each other, so a second touch in a row ends it too.
	case len(changed) == 0 && (cause != nil || c.last.Touched && w.syncsBothWays()):
		c.arrival.LeaveOut(func(*config.Flow) bool { return true }, why)
	case cause != nil:
		// It is news for third systems. Sent back, it could overwrite what has changed there since.
		if origin := w.source.Config.Source(cause.Source); origin != nil && origin != w.source && origin.Poll != nil {
			c.arrival.LeaveOut(func(f *config.Flow) bool { return f.WritesTo(origin.Poll.System) }, why)
		}
	default:
		c.row.Touched = len(changed) == 0
	}
}

// causeOf finds the write that accounts for all that has changed in a record since it was last listed. The
// record must still be as that left it: one that a person has changed back differs in nothing but its date too.
func (w *worker) causeOf(c *change, changed mapping.Leaves, writes []*write) *write {
	for _, one := range writes {
		if one.EntityKey != c.arrival.Event.EntityKey || one.FinishedAt != nil && one.FinishedAt.Before(c.last.ReadAt) {
			continue
		}
		record := mapping.LeavesOf(c.record.Stable)
		if w.overwritesListed(one) { // its body may have another system's dates and revisions
			record = substanceOf(c.record)
		}
		body, _ := mapping.Decode(one.Request.Headers["Content-Type"], one.Body) // one that can't be read accounts for nothing
		if sent := record.In(body); record.Has(sent) && sent.Has(changed) {
			return one
		}
		if one.FinishedAt != nil && one.FinishedAt.Before(w.Now) { // it has replaced those before it
			break
		}
	}
	return nil
}

// overwritesListed is false where the poll's own flows only tell another part of the system about its records.
func (w *worker) overwritesListed(one *write) bool {
	listed := w.rules.List.Request.Path
	if listed == nil || w.source.Config.Source(one.Source) != w.source {
		return true
	}
	list, _, _ := strings.Cut(listed.Source, "?")
	return strings.HasPrefix(one.Request.Target, strings.TrimSuffix(list, path.Ext(list)))
}

// syncsBothWays reports whether this source and another polled one write to each other's systems.
func (w *worker) syncsBothWays() bool {
	return slices.ContainsFunc(w.source.Config.Polled(), func(other *config.Source) bool {
		return other != w.source && other.WritesTo(w.rules.System) && w.source.WritesTo(other.Poll.System)
	})
}

// substanceOf is a record less its date and other bookkeeping.
func substanceOf(record *receive.Record) mapping.Leaves {
	leaves, date := mapping.LeavesOf(record.Stable), mapping.Leaf(record.Updated)
	maps.DeleteFunc(leaves, func(path, leaf string) bool { return bookkeeping.MatchString(path) || record.Dated() && leaf == date })
	return leaves
}

// difference gives the leaves that have another value now. One that has gone is empty.
func difference(before, now mapping.Leaves) mapping.Leaves {
	changed := mapping.Leaves{}
	for _, leaves := range []mapping.Leaves{before, now} {
		for path := range leaves {
			if before[path] != now[path] {
				changed[path] = now[path]
			}
		}
	}
	return changed
}
