-- +goose Up

CREATE TABLE deliveries (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id    bigint NOT NULL REFERENCES events ON DELETE CASCADE,
    flow        text NOT NULL,
    entity_key  uuid NOT NULL,
    sequence    numeric NOT NULL,
    sequenced   boolean NOT NULL,
    state       text NOT NULL CHECK (state IN ('waiting', 'running', 'done', 'skipped', 'dead', 'discarded', 'compensated')),
    reason      jsonb,
    step        text NOT NULL,
    redo        jsonb,
    system      text NOT NULL,
    wait        text NOT NULL,
    due_at      timestamptz NOT NULL,
    attempts    integer NOT NULL,
    undoing     boolean NOT NULL,
    forced      boolean NOT NULL,
    created_at  timestamptz NOT NULL,
    finished_at timestamptz,
    UNIQUE (event_id, flow)
) WITH (autovacuum_vacuum_scale_factor = 0.01);
-- The order of a lane. 'running' sorts first, so a call cut short by a crash is taken up before any other.
CREATE INDEX deliveries_in_lane ON deliveries (system, entity_key, state, sequence, event_id, id)
    WHERE state IN ('running', 'waiting');

-- One row for each entity and system with work. While a worker holds the lane,
-- fence is set and due_at is the end of its lease.
CREATE TABLE lanes (
    system     text NOT NULL,
    entity_key uuid NOT NULL,
    due_at     timestamptz NOT NULL,
    retry      boolean NOT NULL DEFAULT false,
    fence      uuid,
    lapses     integer NOT NULL DEFAULT 0,
    held_until timestamptz,
    held_by    bigint,
    PRIMARY KEY (system, entity_key)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, autovacuum_vacuum_cost_delay = 0);
CREATE INDEX lanes_due ON lanes (system, retry, due_at);
CREATE INDEX lanes_leased ON lanes (system, due_at) WHERE fence IS NOT NULL;

CREATE TABLE steps (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    delivery_id   bigint NOT NULL REFERENCES deliveries ON DELETE CASCADE,
    name          text NOT NULL,
    item          integer NOT NULL,
    undo          boolean NOT NULL,
    replaced      boolean NOT NULL,
    system        text NOT NULL,
    writes        boolean NOT NULL,
    state         text NOT NULL CHECK (state IN ('pending', 'done', 'skipped', 'failed', 'undone')),
    reason        jsonb,
    cause         text NOT NULL,
    key           uuid NOT NULL,
    request       jsonb,
    body          bytea,
    once_hash     bytea,
    tries         integer NOT NULL,
    looks         integer NOT NULL,
    looked        boolean NOT NULL,
    renewed       boolean NOT NULL,
    keyed_until   timestamptz,
    doubt_from    timestamptz,
    open_attempt  bigint,
    drift_attempt bigint,
    result        bytea,
    reference     text NOT NULL,
    created_at    timestamptz NOT NULL,
    finished_at   timestamptz
);
CREATE INDEX steps_by_delivery ON steps (delivery_id);
CREATE INDEX steps_by_key ON steps (key);

CREATE TABLE attempts (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    step_id      bigint NOT NULL REFERENCES steps ON DELETE CASCADE,
    system       text NOT NULL,
    purpose      text NOT NULL CHECK (purpose IN ('send', 'lookup', 'login')),
    request      jsonb,
    body         bytea,
    started_at   timestamptz NOT NULL,
    deadline     timestamptz NOT NULL,
    finished_at  timestamptz,
    meaning      text NOT NULL,
    reason       jsonb,
    status       integer NOT NULL,
    headers      jsonb,
    answer       bytea
);
CREATE INDEX attempts_by_step ON attempts (step_id);
CREATE INDEX attempts_failed ON attempts (system, id) WHERE meaning NOT IN ('', 'done');

-- The next four tables keep the promises after events are purged, so they have no foreign keys.

CREATE TABLE onces (
    source     text NOT NULL,
    system     text NOT NULL,
    hash       bytea NOT NULL,
    state      text NOT NULL CHECK (state IN ('reserved', 'applied', 'undoing')),
    step_id    bigint NOT NULL,
    event_id   bigint NOT NULL,
    shared     boolean NOT NULL,
    digest     bytea,
    result     bytea,
    reference  text NOT NULL,
    PRIMARY KEY (source, system, hash)
);

CREATE TABLE marks (
    entity_key uuid NOT NULL,
    system     text NOT NULL,
    scope      text NOT NULL,
    sequence   numeric,
    arrival    bigint NOT NULL,
    written_by bigint,
    written_at timestamptz,
    PRIMARY KEY (entity_key, system, scope)
);

CREATE TABLE finished_flows (
    entity_key uuid NOT NULL,
    flow       text NOT NULL,
    PRIMARY KEY (entity_key, flow)
);

CREATE TABLE refs (
    entity_key uuid NOT NULL,
    system     text NOT NULL,
    source     text NOT NULL,
    value      text NOT NULL,
    term       bigint NOT NULL,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (entity_key, system, source)
);
CREATE INDEX refs_by_term ON refs (term);

-- What all nodes share about a system: its breaker, its rate and its retry budget.
CREATE TABLE systems (
    name       text PRIMARY KEY,
    failures   integer NOT NULL DEFAULT 0,
    failing_at timestamptz,
    reason     jsonb,
    open_until timestamptz,
    held_until timestamptz,
    rate_at    timestamptz NOT NULL DEFAULT now(),
    budget     double precision NOT NULL DEFAULT 0,
    budget_at  timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 10);

CREATE TABLE credentials (
    system         text NOT NULL,
    digest         bytea NOT NULL,
    sealed         bytea,
    version        integer NOT NULL DEFAULT 0,
    expires_at     timestamptz,
    renewing_until timestamptz,
    PRIMARY KEY (system, digest)
);

CREATE TABLE dead_letters (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id     bigint NOT NULL REFERENCES events ON DELETE CASCADE,
    delivery_id  bigint REFERENCES deliveries ON DELETE CASCADE,
    step_id      bigint,
    source       text NOT NULL,
    flow         text NOT NULL,
    step         text NOT NULL,
    system       text NOT NULL,
    entity       text NOT NULL,
    entity_key   uuid NOT NULL,
    cause        text NOT NULL CHECK (cause IN ('invalid_event', 'key_conflict', 'out_of_order', 'mapping_failed', 'refused',
                     'unauthorized', 'retries_exhausted', 'outcome_unknown', 'contract_drift', 'undo_failed')),
    reason       jsonb NOT NULL,
    in_doubt     boolean NOT NULL,
    state        text NOT NULL CHECK (state IN ('open', 'replayed', 'resolved', 'discarded')),
    owner        text NOT NULL CHECK (owner <> ''),
    fingerprint  bytea,
    mark_scope   text NOT NULL,
    mark_systems jsonb,
    created_at   timestamptz NOT NULL,
    closed_at    timestamptz
);
CREATE UNIQUE INDEX dead_letters_one_open ON dead_letters (delivery_id) WHERE state = 'open';
-- A sender that keeps retrying one bad event makes one letter.
CREATE UNIQUE INDEX dead_letters_one_per_body ON dead_letters (source, fingerprint)
    WHERE fingerprint IS NOT NULL AND state IN ('open', 'discarded');
CREATE INDEX dead_letters_by_state ON dead_letters (state, id);
CREATE INDEX dead_letters_by_event ON dead_letters (event_id);
CREATE INDEX dead_letters_by_delivery ON dead_letters (delivery_id);

-- +goose Down
DROP TABLE dead_letters, credentials, systems, refs, finished_flows, marks, onces, attempts, steps, lanes, deliveries;
