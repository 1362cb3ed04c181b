-- +goose Up

CREATE TABLE corrections (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind           text NOT NULL CHECK (kind IN ('missing', 'different', 'extra', 'duplicate', 'edit')),
    state          text NOT NULL CHECK (state IN ('pending', 'approved', 'applied', 'failed', 'rejected', 'stale', 'obsolete')),
    reconciliation text NOT NULL,
    run_id         bigint,
    letter_id      bigint,
    key            text NOT NULL,
    key_hash       bytea NOT NULL,
    entity         text NOT NULL,
    entity_key     uuid NOT NULL,
    labels         jsonb,
    differences    jsonb,
    stake          numeric,
    currency       text NOT NULL,
    copies         integer NOT NULL,
    seen           bytea NOT NULL,
    flow           text NOT NULL,
    body           bytea,
    obstacle       jsonb,
    from_upload    boolean NOT NULL,
    author         text NOT NULL,
    note           text NOT NULL,
    decided_by     text NOT NULL,
    decision       text NOT NULL,
    decided_at     timestamptz,
    event_id       bigint,
    outcome        jsonb,
    due_at         timestamptz,
    created_at     timestamptz NOT NULL,
    closed_at      timestamptz
);
CREATE UNIQUE INDEX corrections_one_open ON corrections (reconciliation, key_hash, kind) WHERE state IN ('pending', 'approved');
CREATE INDEX corrections_by_record ON corrections (reconciliation, key_hash, id);
CREATE INDEX corrections_by_state ON corrections (state, id);
CREATE INDEX corrections_by_entity ON corrections (entity_key);
CREATE INDEX corrections_due ON corrections (due_at) WHERE due_at IS NOT NULL;

-- +goose Down
DROP TABLE corrections;
