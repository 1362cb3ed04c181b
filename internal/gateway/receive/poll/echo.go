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
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/receive"
	"relevo/internal/gateway/remote"
	"relevo/internal/gateway/rows"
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
	EventID    models.EventID
	Request    models.Request
	Body       []byte
	FinishedAt *time.Time
}

// dropEchoes takes from the changes that Relevo itself has made the flows that would keep them going.
func (w *worker) dropEchoes(changes []*change) error {
	written := slices.ContainsFunc(slices.Collect(maps.Values(w.source.Config.Flows)), func(f *config.Flow) bool { return f.WritesTo(w.rules.System) })
	suspects := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool {
		return !written || c.doubted || c.arrival == nil || len(c.arrival.Flows) == 0 || c.lastEvent() == 0 && !w.syncsBothWays()
	})
	if len(suspects) == 0 {
		return nil
	}
	var (
		bodies []*models.EventBody
		writes []*write
		refs   []*models.Ref
	)
	p := postgres.NewPipe(w.db)
	postgres.Select(p, &writes, `
		SELECT DISTINCT ON (steps.id) wanted AS entity_key, event.source, event.id AS event_id, request, steps.finished_at,
			CASE WHEN as_came THEN (SELECT body FROM event_bodies WHERE event_bodies.event_id = event.id) ELSE body END AS body
		FROM unnest($1::uuid[]) AS entity(wanted),
			LATERAL (SELECT id, source FROM stored_events WHERE entity_key = wanted ORDER BY id DESC LIMIT $2) AS event
		JOIN deliveries ON deliveries.event_id = event.id JOIN steps ON delivery_id = deliveries.id
		WHERE (steps.system = ANY($3) AND writes AND tries > 0 AND steps.state IN ('pending', 'done') AND request IS NOT NULL) IS TRUE
		ORDER BY steps.id DESC`,
		postgres.KeysOf(suspects, func(c *change) uuid.UUID { return c.arrival.Event.EntityKey }),
		eventsSearched, w.renamed.Kin(models.SystemName, w.rules.System.Name))
	if err := p.Flush(); err != nil {
		return err
	}
	events := models.Column(suspects, func(c *change) int64 { return int64(c.lastEvent()) }).Elements
	for _, one := range writes {
		events = append(events, int64(one.EventID))
	}
	postgres.Select(p, &bodies, `SELECT event_id, content_type, body FROM event_bodies WHERE event_id = ANY($1)`, events)
	postgres.Select(p, &refs, `SELECT * FROM refs WHERE entity_key = ANY($1)`,
		postgres.KeysOf(writes, func(one *write) uuid.UUID { return one.EntityKey }))
	if err := p.Flush(); err != nil {
		return err
	}
	data := make(map[models.EventID]any, len(bodies))
	for _, body := range bodies {
		data[body.EventID], _ = mapping.Decode(body.ContentType, body.Body) // it was read when it came
	}
	for _, c := range suspects {
		if before, known := data[c.lastEvent()]; known {
			w.dropEcho(c, difference(substanceOf(receive.ReadRecord(w.source, before)), substanceOf(c.record)), writes)
		} else if cause := w.causeOf(c, nil, writes); cause != nil {
			w.dropFirstEcho(c, cause, mapping.LeavesOf(data[cause.EventID]), refs)
		}
	}
	return nil
}

func (c *change) lastEvent() models.EventID {
	if c.last == nil {
		return 0
	}
	return c.last.EventID
}

// dropFirstEcho is for a record whose earlier state is not known, so that it may hold news besides Relevo's write.
// It leaves out only the flows that would tell the origin nothing but what that said itself.
func (w *worker) dropFirstEcho(c *change, cause *write, said mapping.Leaves, refs []*models.Ref) {
	origin := w.originOf(cause)
	if origin == nil {
		return
	}
	script := flow.Script{Rows: rows.Loader(w.db, w.source.Config)}
	for _, ref := range refs {
		if ref.EntityKey == cause.EntityKey {
			script.Refs = append(script.Refs, *ref)
		}
	}
	c.arrival.LeaveOut(func(f *config.Flow) bool {
		return f.WritesTo(origin) && !slices.ContainsFunc(flow.Try(f, c.arrival.Payload(), script).Calls, func(call flow.TrialCall) bool {
			return !call.Step.Read && (call.Step.System != origin || !repeats(call.Message, said))
		})
	}, models.Because(Echo, "side", w.rules.System.Name))
}

// originOf is the other polled system that a write's change came from, if it came from one.
func (w *worker) originOf(cause *write) *config.System {
	if origin := w.source.Config.Source(cause.Source); origin != nil && origin != w.source && origin.Poll != nil {
		return origin.Poll.System
	}
	return nil
}

// repeats reports whether a request has a body, and nothing in it but a record's own values and bookkeeping.
func repeats(request remote.Message, record mapping.Leaves) bool {
	if request.Request == nil {
		return false
	}
	body, _ := mapping.Decode(request.Headers["Content-Type"], request.Body) // one that can't be read repeats nothing
	sent := mapping.LeavesOf(body)
	maps.DeleteFunc(sent, func(path, _ string) bool { return bookkeeping.MatchString(path) })
	return len(sent) > 0 && record.Has(sent)
}

func (w *worker) dropEcho(c *change, changed mapping.Leaves, writes []*write) {
	why, cause := models.Because(Echo, "side", w.rules.System.Name), w.causeOf(c, changed, writes)
	switch {
	// Two polls that name their entities differently hide their writes from each other, so a second touch in a row ends it too.
	case len(changed) == 0 && (cause != nil || c.last.Touched && w.syncsBothWays()):
		c.arrival.LeaveOut(func(*config.Flow) bool { return true }, why)
	case cause != nil:
		// It is news for third systems. Sent back, it could overwrite what has changed there since.
		if origin := w.originOf(cause); origin != nil {
			c.arrival.LeaveOut(func(f *config.Flow) bool { return f.WritesTo(origin) }, why)
		}
	default:
		c.row.Touched = len(changed) == 0
	}
}

// causeOf finds the write that accounts for all that has changed in a record since it was last listed. The
// record must still be as that left it: one that a person has changed back differs in nothing but its date too.
func (w *worker) causeOf(c *change, changed mapping.Leaves, writes []*write) *write {
	for _, one := range writes {
		if one.EntityKey != c.arrival.Event.EntityKey || one.FinishedAt != nil && c.last != nil && one.FinishedAt.Before(c.last.ReadAt) {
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
