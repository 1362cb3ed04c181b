-- +goose Up

ALTER TABLE events
    ADD ties       numeric[] NOT NULL DEFAULT '{}',
    ADD part       text NOT NULL DEFAULT '',
    ADD milestones jsonb;

ALTER TABLE onces ADD scrubbed boolean NOT NULL DEFAULT false;

ALTER TABLE steps DROP looked, DROP looking_in, ADD absence jsonb;
ALTER TABLE deliveries ADD replayed boolean NOT NULL DEFAULT false;

-- Order.

DROP INDEX deliveries_in_lane;
ALTER TABLE deliveries ALTER sequence DROP NOT NULL, ADD ties numeric[] NOT NULL DEFAULT '{}';
UPDATE deliveries SET sequence = NULL WHERE NOT sequenced;
ALTER TABLE deliveries DROP sequenced;
CREATE INDEX deliveries_in_lane ON deliveries (system, entity_key, state, sequence, ties, event_id, id)
    WHERE state IN ('running', 'waiting');

-- A delivery keeps the wait 'after' when it is parked or skipped for want of its flow, so that it can be found again.
UPDATE deliveries SET wait = 'after' WHERE state IN ('dead', 'discarded') AND reason->>'code' = 'flow_never_done';
CREATE INDEX deliveries_following ON deliveries (entity_key) WHERE wait = 'after';

ALTER TABLE marks DROP CONSTRAINT marks_pkey;
ALTER TABLE marks RENAME scope TO flow;
ALTER TABLE marks
    ADD flow_group text NOT NULL DEFAULT '',
    ADD part       text NOT NULL DEFAULT '',
    ADD scale      smallint NOT NULL DEFAULT -1,
    ADD ties       numeric[] NOT NULL DEFAULT '{}',
    ADD cancels    boolean NOT NULL DEFAULT false;
UPDATE marks SET
    scale = coalesce(width_bucket(sequence, '{1e8, 1e11}'::numeric[]), -1),
    flow_group = CASE WHEN starts_with(flow, 'group:') THEN substr(flow, 7) ELSE '' END,
    flow = CASE WHEN starts_with(flow, 'group:') THEN '' ELSE flow END;
ALTER TABLE marks ADD PRIMARY KEY (entity_key, system, flow, flow_group, part, scale);
-- A group's mark did not say which flow made it. The history does, while it is kept.
INSERT INTO marks (entity_key, system, flow, flow_group, scale, sequence, arrival, written_by, written_at)
SELECT marks.entity_key, marks.system, deliveries.flow, flow_group, scale, marks.sequence, arrival, written_by, written_at
FROM marks JOIN deliveries ON event_id = written_by
WHERE marks.flow = ''
  AND EXISTS (SELECT FROM steps WHERE delivery_id = deliveries.id AND system = marks.system AND writes)
  AND NOT EXISTS (SELECT FROM marks own WHERE (own.entity_key, own.system, own.flow) = (marks.entity_key, marks.system, deliveries.flow));

ALTER TABLE dead_letters DROP mark_scope, DROP mark_systems, ADD superseded_by jsonb;
CREATE INDEX events_cancelling ON events (entity_key) WHERE milestones @> '{"cancelled": {"reached": true}}';

-- Names.

-- Each source, system and flow that a config has had. Those that `was` has joined share a root.
CREATE TABLE names (
    kind       text NOT NULL CHECK (kind IN ('source', 'system', 'flow')),
    name       text NOT NULL,
    root       text NOT NULL,
    successor  text NOT NULL DEFAULT '',
    joined_at  timestamptz,
    retired    boolean NOT NULL DEFAULT false,
    line_ups   jsonb NOT NULL,
    PRIMARY KEY (kind, name)
);
INSERT INTO names (kind, name, root, line_ups)
SELECT kind, name, name, '["before"]' FROM (
    SELECT 'system', name FROM systems
    UNION SELECT 'source', source FROM idempotency_records
    UNION SELECT 'source', source FROM onces
    UNION SELECT 'flow', flow FROM deliveries WHERE NOT starts_with(flow, 'fetch:')
    UNION SELECT 'flow', flow FROM marks WHERE flow <> ''
    UNION SELECT 'flow', flow FROM finished_flows
) AS used (kind, name);

-- Lost commits.

-- How many transactions each node has committed, by slot. A node that remembers more knows that some were lost.
CREATE TABLE witnesses (
    node      uuid NOT NULL,
    slot      integer NOT NULL,
    commits   bigint NOT NULL,
    signed_at timestamptz NOT NULL,
    PRIMARY KEY (node, slot)
) WITH (fillfactor = 10);

-- The run of the database server on which the node has last found all its commits.
ALTER TABLE nodes ADD server text NOT NULL DEFAULT '';
