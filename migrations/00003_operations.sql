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
-- Finished minutes are rolled up into backend 0, and added to the totals.
CREATE INDEX tallies_in_parts ON tallies (minute) WHERE backend <> 0;

CREATE TABLE tally_totals (
    kind    text NOT NULL,
    subject text NOT NULL,
    count   bigint NOT NULL,
    millis  bigint NOT NULL,
    PRIMARY KEY (kind, subject)
);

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

CREATE TABLE notifications (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    alert_id   bigint REFERENCES alerts ON DELETE CASCADE,
    channel    text NOT NULL,
    news       text NOT NULL,
    owner      text NOT NULL,
    detail     jsonb,
    tries      integer NOT NULL DEFAULT 0,
    due_at     timestamptz,
    tried_at   timestamptz,
    sent_at    timestamptz,
    failure    text NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX notifications_due ON notifications (channel, id) WHERE due_at IS NOT NULL;
CREATE INDEX notifications_tried ON notifications (channel, tried_at);
CREATE INDEX notifications_by_alert ON notifications (alert_id);

-- Alerts that only the periodic check may fire, since their rule has a threshold or is off.
CREATE TABLE alert_thresholds (
    kind    text NOT NULL,
    subject text NOT NULL,
    since   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (kind, subject)
);

CREATE TABLE failing_tasks (
    name      text PRIMARY KEY,
    failures  integer NOT NULL,
    failed_at timestamptz NOT NULL
);

-- How far each of retention's walks has come.
CREATE TABLE sweeps (
    name     text PRIMARY KEY,
    event_id bigint NOT NULL DEFAULT 0,
    source   text NOT NULL DEFAULT '',
    key_hash bytea NOT NULL DEFAULT '',
    due_at   timestamptz NOT NULL DEFAULT '2000-01-01Z'
);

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
DROP TABLE audit_records, sweeps, failing_tasks, alert_thresholds, notifications, alerts, tally_totals, tallies, pauses, nodes, settings;
