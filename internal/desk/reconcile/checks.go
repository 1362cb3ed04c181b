package reconcile

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/rows"
)

// Check is a reconciliation that has a record for an entity.
type Check struct {
	Reconciliation, Key string
}

// ChecksOf finds the records that an entity stands for, by its name or else by its latest event.
func (s *Service) ChecksOf(ctx context.Context, entity uuid.UUID) (checks []Check, err error) {
	if len(s.names()) == 0 {
		return nil, nil
	}
	var last struct {
		Entity, ContentType string
		Body                []byte
	}
	err = s.DB.WithContext(ctx).Raw(`SELECT entity, content_type, body FROM events LEFT JOIN event_bodies ON event_id = id
		WHERE entity_key = ? ORDER BY id DESC LIMIT 1`, entity).Scan(&last).Error
	data, _ := mapping.Decode(last.ContentType, last.Body) // then only its name can tell
	for _, name := range s.names() {
		of := rows.Reading(s.DB.WithContext(ctx), s.Config(), name)
		if of == nil || of.Entity == nil || of.Copy.Upload != nil {
			continue
		}
		if key := keyOf(of, last.Entity, data); key != "" {
			checks = append(checks, Check{name, key})
		}
	}
	return checks, err
}

// keyOf undoes a reconciliation's `entity`. It is empty if the entity is not one of its own.
func keyOf(of *config.Reconciliation, entity string, lastEvent any) string {
	const standIn = "\x00"
	var candidates []string
	if pattern, why := of.Entity.Text(nil, mapping.Vars{"$key": standIn}); why == nil {
		before, after, _ := strings.Cut(pattern, standIn)
		candidates = append(candidates, strings.TrimSuffix(strings.TrimPrefix(entity, before), after))
	}
	fromEvent, _ := of.Truth.Key.Text(lastEvent, of.Vars(""))
	for _, key := range append(candidates, strings.TrimSpace(fromEvent)) {
		if again, _ := of.Entity.Key(lastEvent, mapping.Vars{"$key": key}); again == entity {
			return key
		}
	}
	return ""
}
