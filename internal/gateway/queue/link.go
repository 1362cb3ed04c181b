package queue

import (
	"github.com/google/uuid"

	"relevo/internal/db/postgres"
	"relevo/models"
)

const ofEntities = `(system, entity_key) IN (SELECT system, entity_key FROM lanes WHERE entity_key = ANY($1))`

// Running reads the deliveries of some entities that have a call in flight.
func Running(p *postgres.Pipe, entities []uuid.UUID, into *[]*models.Delivery) {
	postgres.Select(p, into, `SELECT id, entity_key, flow, system FROM deliveries WHERE state = 'running' AND `+ofEntities, postgres.Keys(entities))
}

// Relink is for entities whose links have changed, and whose locks the caller holds. It calls for their reviews.
// A worker that has read one of their waiting deliveries finds it changed at its commit, and so sends nothing.
func Relink(p *postgres.Pipe, entities []uuid.UUID) {
	p.Queue(`UPDATE deliveries SET due_at = due_at - interval '1 microsecond' WHERE state = 'waiting' AND `+ofEntities, postgres.Keys(entities))
	p.Queue(`
		INSERT INTO reviews SELECT key, clock_timestamp() FROM (SELECT DISTINCT unnest($1::uuid[])) AS given(key)
		WHERE (SELECT true FROM lanes WHERE entity_key = key LIMIT 1) OR (SELECT true FROM deliveries WHERE entity_key = key AND `+outOfLane+` LIMIT 1)
		ON CONFLICT (entity_key) DO UPDATE SET due_at = excluded.due_at`, postgres.Keys(entities))
}

// ForgetLinked takes a link's id out of the business keys whose events are gone, or a later event would bring it back.
// They stay spent, since nothing is left to say whether their writes had been in doubt.
func ForgetLinked(p *postgres.Pipe, link *models.Link) {
	p.Queue(`
		UPDATE onces SET reference = '', result = NULL, revision = revision + 1 FROM once_owners owner
		WHERE owner.entity_key = $1 AND onces.hash = owner.hash AND reference = $2
		  AND onces.source = ANY(`+models.KinSQL(models.SourceName, "owner.source")+`)
		  AND onces.system = ANY(`+models.KinSQL(models.SystemName, "owner.system")+`)`, link.EntityKey, link.Reference)
}
