package queue

import (
	"github.com/google/uuid"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/models"
)

// This file reads for a driver of flow that holds no lease and stores nothing.

// ReadMemories gives what is remembered of each of some entities, once the pipe is flushed.
func ReadMemories(p *postgres.Pipe, entities ...uuid.UUID) func(uuid.UUID) flow.Memory {
	workOf := func(entity uuid.UUID) *flow.Work { return &flow.Work{Delivery: models.Delivery{EntityKey: entity}} }
	works := make([]*flow.Work, len(entities))
	for i, entity := range entities {
		works[i] = workOf(entity)
	}
	memories := readMemories(p, nil, works)
	return func(entity uuid.UUID) flow.Memory { return memories.of(workOf(entity)) }
}

// Answer adds to a work the facts that a rule has asked for, as they are now.
func (ds Deliveries) Answer(env flow.Env, work *flow.Work, asked *flow.Result) error {
	return answer(ds.DB, env, work, asked, uuid.Nil)
}

// Writes reads some steps with their bodies.
func (ds Deliveries) Writes(ids []int64) ([]flow.Write, error) {
	return finder{db: ds.DB}.readWrites(`true`, `id = ANY($1)`, ids)
}
