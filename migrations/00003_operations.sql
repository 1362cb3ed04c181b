-- +goose Up

CREATE TABLE settings (
    name  text PRIMARY KEY,
    value bytea NOT NULL
);

CREATE TABLE nodes (
    id         uuid PRIMARY KEY,
    host       text NOT NULL,
    version    text NOT NULL,
    digest     text NOT NULL DEFAULT '',
    systems    jsonb NOT NULL,
    steps      jsonb NOT NULL,
    started_at timestamptz NOT NULL,
    seen_at    timestamptz NOT NULL
);

CREATE TABLE pauses (
    kind       text NOT NULL CHECK (kind IN ('system', 'source', 'flow', 'receiver')),
    name       text NOT NULL,
    actor      text NOT NULL,
    reason     text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (kind, name)
);

-- Counts by the minute, kept in the transaction of what they count. Each
-- connection has its own rows, so no transaction waits for another's.
CREATE TABLE tallies (
    minute  timestamptz NOT NULL,
    kind    text NOT NULL,
    subject text NOT NULL,
    backend integer NOT NULL,
    count   bigint NOT NULL,
    millis  bigint NOT NULL,
    PRIMARY KEY (minute, kind, subject, backend)
) WITH (fillfactor = 70);

CREATE TABLE alerts (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind            text NOT NULL,
    subject         text NOT NULL,
    state           text NOT NULL CHECK (state IN ('firing', 'acknowledged', 'resolved')),
    owner           text NOT NULL,
    count           bigint NOT NULL,
    fired_at        timestamptz NOT NULL,
    seen_at         timestamptz NOT NULL,
    detail          jsonb,
    acknowledged_by text NOT NULL DEFAULT '',
    acknowledged_at timestamptz,
    resolved_at     timestamptz,
    -- The last news that its owner was given.
    announced       text NOT NULL DEFAULT '' CHECK (announced IN ('', 'firing', 'resolved'))
);
CREATE INDEX alerts_unannounced ON alerts (id) WHERE announced <> 'resolved';
CREATE UNIQUE INDEX alerts_one_per_subject ON alerts (kind, subject) WHERE state <> 'resolved';

CREATE TABLE audit_records (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor      text NOT NULL,
    action     text NOT NULL,
    subject    text NOT NULL,
    entity_key uuid,
    reason     text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX audit_records_by_entity ON audit_records (entity_key) WHERE entity_key IS NOT NULL;
CREATE INDEX audit_records_by_time ON audit_records (created_at);

-- +goose Down
DROP TABLE audit_records, alerts, tallies, pauses, nodes, settings;
