-- +goose Up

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

-- Finished minutes are rolled up into backend 0, and added to the totals.
CREATE INDEX tallies_in_parts ON tallies (minute) WHERE backend <> 0;
CREATE TABLE tally_totals (
    kind    text NOT NULL,
    subject text NOT NULL,
    count   bigint NOT NULL,
    millis  bigint NOT NULL,
    PRIMARY KEY (kind, subject)
);

-- How far each of retention's walks has come.
CREATE TABLE sweeps (
    name     text PRIMARY KEY,
    event_id bigint NOT NULL DEFAULT 0,
    source   text NOT NULL DEFAULT '',
    key_hash bytea NOT NULL DEFAULT '',
    due_at   timestamptz NOT NULL DEFAULT '2000-01-01Z'
);

-- Whose results the business keys hold, for an erasure that comes after the events are purged.
CREATE TABLE once_owners (
    entity_key uuid NOT NULL,
    source     text NOT NULL,
    system     text NOT NULL,
    hash       bytea NOT NULL,
    PRIMARY KEY (entity_key, source, system, hash)
);

-- After a restore or a failover: until when each system may have had writes that are forgotten.
CREATE TABLE gaps (
    system     text PRIMARY KEY,
    stopped_at timestamptz NOT NULL,
    resumed_at timestamptz
);

-- The writes that have been put in doubt for the last gap, each only once.
CREATE TABLE gap_doubts (
    delivery_id bigint NOT NULL REFERENCES deliveries ON DELETE CASCADE,
    name        text NOT NULL,
    item        integer NOT NULL,
    undo        boolean NOT NULL,
    PRIMARY KEY (delivery_id, name, item, undo)
);

-- +goose Down
DROP INDEX tallies_in_parts;
DROP TABLE gap_doubts, gaps, once_owners, sweeps, tally_totals, failing_tasks, alert_thresholds, notifications;
