-- +goose Up

ALTER TABLE events
    ADD ties       numeric[] NOT NULL DEFAULT '{}',
    ADD part       text NOT NULL DEFAULT '',
    ADD milestones jsonb;

ALTER TABLE onces ADD scrubbed boolean NOT NULL DEFAULT false, ADD revision bigint NOT NULL DEFAULT 0;

ALTER TABLE steps DROP looked, DROP looking_in, ADD absence jsonb, ADD unanswered integer NOT NULL DEFAULT 0;
UPDATE steps SET unanswered = (SELECT count(*) FROM attempts WHERE step_id = steps.id AND purpose = 'send' AND meaning = 'unknown')
WHERE doubt_from IS NOT NULL;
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
CREATE INDEX deliveries_out_of_lane ON deliveries (entity_key) WHERE wait = 'after' OR state IN ('dead', 'discarded', 'compensated');

-- The entities whose parked and following deliveries have to be looked at again. While a node does that, due_at is the end of its lease.
CREATE TABLE reviews (
    entity_key uuid PRIMARY KEY,
    due_at     timestamptz NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
CREATE INDEX reviews_due ON reviews (due_at);

-- Each turn draws the first of its own ids for steps and attempts.
ALTER SEQUENCE call_ids INCREMENT BY 2048;
SELECT nextval('call_ids');

-- The calls that each node has in flight.
ALTER TABLE systems ADD calls jsonb;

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
    flow_group text NOT NULL DEFAULT '',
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

-- Receiving.

ALTER TABLE events ADD entity_created_at timestamptz;

-- What the receiver remembers of an entity. Retention leaves it, and it holds nothing personal.
CREATE TABLE known_entities (
    entity_key        uuid NOT NULL,
    source            text NOT NULL,
    record_created_at timestamptz,
    record_key_hash   bytea,
    first_event       bigint NOT NULL,
    newest_event      bigint NOT NULL,
    newest_sequence   numeric,
    newest_ties       numeric[] NOT NULL,
    newest_type       text NOT NULL,
    newest_content    text NOT NULL,
    PRIMARY KEY (entity_key, source)
) WITH (fillfactor = 90);

-- The keys of WooCommerce and Odoo end in a digest of the record.
INSERT INTO known_entities
SELECT DISTINCT ON (entity_key, source) entity_key, source, NULL, NULL, 0, id, sequence, '{}', type, right(key, 32)
FROM events
WHERE key ~ ':[0-9a-f]{32}$' AND (reason IS NULL OR state = 'skipped')
ORDER BY entity_key, source, id DESC;

-- Corrections, access and privacy.

-- While a node looks after a correction, fence is set and due_at is the end of its lease.
ALTER TABLE corrections ADD fence uuid;

-- After a resume, how far the walk that takes lanes off the shelf has come.
CREATE TABLE unshelvings (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    after_entity uuid NOT NULL
);

-- Nobody knows whether the runs that have refreshed a waiting correction changed it.
ALTER TABLE corrections ADD revised boolean NOT NULL DEFAULT false;
UPDATE corrections SET revised = true FROM runs
WHERE corrections.state = 'pending' AND runs.id = run_id AND runs.started_at > corrections.created_at;

-- Makers are the other users who made a credential, and so may be the ones who use it.
ALTER TABLE users ADD password_makers jsonb, ADD makers_until timestamptz;
ALTER TABLE sessions ADD makers jsonb;
ALTER TABLE api_tokens ADD makers jsonb;
ALTER TABLE password_links ADD makers jsonb;
ALTER TABLE uploads ADD makers jsonb;
ALTER TABLE runs ADD makers jsonb;
ALTER TABLE corrections ADD author_makers jsonb, ADD decider_makers jsonb;

-- The audit log says who made the tokens that exist: the record nearest in time to each.
UPDATE api_tokens SET makers = jsonb_build_array(jsonb_build_object('name', made.actor))
FROM (
    SELECT DISTINCT ON (token.id) token.id, record.actor, record.subject
    FROM api_tokens token
    JOIN users ON users.id = token.user_id
    JOIN audit_records record ON record.action = 'token.create' AND record.subject = users.email
        AND record.created_at BETWEEN token.created_at - interval '1 minute' AND token.created_at + interval '1 minute'
    ORDER BY token.id, abs(extract(epoch FROM record.created_at - token.created_at))
) AS made
WHERE made.id = api_tokens.id AND made.actor <> made.subject AND made.actor IN (SELECT email FROM users);

-- Addresses that seem to be a proxy's, and from which too many wrong passwords have come.
CREATE TABLE shared_addresses (
    address    text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

ALTER TABLE events ADD personal_parts jsonb;
ALTER TABLE carried_keys ADD carried_at timestamptz NOT NULL DEFAULT now();

-- screened is the digest that a result had when retention last took its personal values out.
ALTER TABLE onces ADD screened bytea;
CREATE INDEX onces_unscreened ON onces (event_id) WHERE result IS NOT NULL AND screened IS DISTINCT FROM sha256(result);
