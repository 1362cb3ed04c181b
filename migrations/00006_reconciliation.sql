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
    record         bytea,
    copy_record    bytea,
    facts          bytea NOT NULL,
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

CREATE TABLE runs (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    reconciliation text NOT NULL,
    scope          text NOT NULL CHECK (scope IN ('window', 'interval', 'key', 'upload')),
    from_time      timestamptz NOT NULL,
    to_time        timestamptz NOT NULL,
    key            text NOT NULL,
    upload_id      bigint,
    started_by     text NOT NULL,
    state          text NOT NULL CHECK (state IN ('running', 'complete', 'inconclusive', 'cancelled')),
    reason         jsonb,
    phase          text NOT NULL,
    truth          json NOT NULL,
    copy           json NOT NULL,
    listed         boolean NOT NULL,
    compared       bigint NOT NULL,
    suspects       bigint NOT NULL,
    confirmed      bigint NOT NULL,
    in_transit     bigint NOT NULL,
    differing      bigint NOT NULL,
    proposed       bigint NOT NULL,
    fence          uuid,
    due_at         timestamptz,
    started_at     timestamptz NOT NULL,
    finished_at    timestamptz
);
-- The check of one record need not wait for a long run.
CREATE UNIQUE INDEX runs_one_running ON runs (reconciliation, key) WHERE state = 'running';
CREATE INDEX runs_by_reconciliation ON runs (reconciliation, id);
CREATE INDEX runs_due ON runs (due_at) WHERE due_at IS NOT NULL;

-- The next two hold a run's working rows, which go once it has ended.

-- Both listings. digest is of a record's facts, and
-- null for a record of the truth that its `when` leaves out.
CREATE TABLE listed_records (
    run_id     bigint NOT NULL,
    in_truth   boolean NOT NULL,
    digest     bigint,
    changed_at timestamptz,
    key        text COLLATE "C" NOT NULL,
    record     bytea
);
CREATE INDEX listed_records_by_run ON listed_records (run_id);

CREATE TABLE suspects (
    run_id     bigint NOT NULL,
    key        text COLLATE "C" NOT NULL,
    in_truth   boolean NOT NULL DEFAULT false,
    in_copy    boolean NOT NULL DEFAULT false,
    changed_at timestamptz,
    record     bytea,
    copies     bytea,
    verdict    text NOT NULL DEFAULT '',
    finding    json,
    auto       boolean NOT NULL DEFAULT false,
    PRIMARY KEY (run_id, key)
);
CREATE INDEX suspects_unread ON suspects (run_id, key) WHERE verdict = '';

-- What was in transit, for the next run to look at whatever its window.
CREATE TABLE carried_keys (
    reconciliation text NOT NULL,
    key            text COLLATE "C" NOT NULL,
    record         bytea,
    PRIMARY KEY (reconciliation, key)
);

CREATE TABLE schedules (
    reconciliation text PRIMARY KEY,
    cron           text NOT NULL,
    due_at         timestamptz NOT NULL
);

CREATE TABLE uploads (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    reconciliation text NOT NULL,
    name           text NOT NULL,
    content        bytea NOT NULL,
    author         text NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now()
);

-- +goose Down
DROP TABLE uploads, schedules, carried_keys, suspects, listed_records, runs, corrections;
