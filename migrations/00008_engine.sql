-- +goose Up

SET LOCAL statement_timeout = 0;
SET LOCAL work_mem = '64MB';
SET LOCAL maintenance_work_mem = '256MB';

-- Every lock is taken first, so that a node that is still running can't win a deadlock halfway.
-- Short tries find a gap in its work. Only a long one makes autovacuum give way.
-- +goose StatementBegin
DO $$ BEGIN -- wait for every table's lock
    FOR try IN 1..2147483647 LOOP
        BEGIN
            PERFORM set_config('lock_timeout', CASE WHEN try % 100 = 0 THEN '0' ELSE '20ms' END, true);
            EXECUTE (SELECT 'LOCK ' || string_agg(quote_ident(tablename), ', ' ORDER BY tablename) FROM pg_tables
                     WHERE schemaname = current_schema() AND pg_has_role(tableowner, 'USAGE') AND tablename <> 'goose_db_version');
            EXIT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
        END;
    END LOOP;
END $$;
-- +goose StatementEnd
SET LOCAL lock_timeout = 0;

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
-- USING writes the table anew and then builds its indexes, which is several times as fast as an UPDATE of each row.
ALTER TABLE deliveries ALTER sequence DROP NOT NULL, ADD ties numeric[] NOT NULL DEFAULT '{}';
ALTER TABLE deliveries ALTER sequence TYPE numeric USING CASE WHEN sequenced THEN sequence END;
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
ALTER TABLE marks
    ALTER scale TYPE smallint USING coalesce(width_bucket(sequence, '{1e8, 1e11}'::numeric[]), -1),
    ALTER flow_group TYPE text USING CASE WHEN starts_with(flow, 'group:') THEN substr(flow, 7) ELSE '' END,
    ALTER flow TYPE text USING CASE WHEN starts_with(flow, 'group:') THEN '' ELSE flow END;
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

-- Jobs.

-- Background work is a River job for each row. The first start inserts those of unfinished work.
DELETE FROM river_job WHERE kind = 'task';

-- A run's step commits only if saved_at is still what it read. A run is tidied once its working rows have gone.
ALTER TABLE runs ADD saved_at timestamptz NOT NULL DEFAULT now(), ADD tidied boolean NOT NULL DEFAULT true;
UPDATE runs SET tidied = false WHERE due_at IS NOT NULL;
ALTER TABLE runs DROP fence, DROP due_at, ALTER tidied DROP DEFAULT;
CREATE INDEX runs_untidied ON runs (id) WHERE NOT tidied;

ALTER TABLE corrections DROP due_at;

-- A notification is pending until it has been sent, or given up.
ALTER TABLE notifications ADD pending boolean NOT NULL DEFAULT false;
UPDATE notifications SET pending = true WHERE due_at IS NOT NULL;
ALTER TABLE notifications DROP due_at;
CREATE INDEX notifications_pending ON notifications (channel, id) WHERE pending;

-- Without due_at in an index, counting an item writes no index.
DROP INDEX bulk_actions_due;
CREATE INDEX bulk_actions_running ON bulk_actions (id) WHERE state = 'running';

-- A node of the last release that is still running must take no work, which it would only spoil. It writes these
-- two columns with each call that it lets through and each item that it counts, and it renews a lease by its fence.
ALTER TABLE systems RENAME budget_at TO spent_at;
ALTER TABLE bulk_actions RENAME last_target TO last_item;
UPDATE lanes SET fence = gen_random_uuid() WHERE fence IS NOT NULL;

-- What the rules take for granted. The rows that exist are not read again for it.
ALTER TABLE deliveries ADD CHECK (wait IN ('', 'retry', 'settle', 'after', 'once', 'check', 'lane', 'name', 'node')) NOT VALID;
ALTER TABLE attempts ADD CHECK (meaning IN ('', 'done', 'not_applied', 'unknown', 'in_progress', 'stale_token', 'refused', 'drift')) NOT VALID;
ALTER TABLE lanes ADD CHECK ((held_until IS NULL) = (held_by IS NULL)) NOT VALID;

-- Events and idempotency records are written once. What changes as they are delivered is read from their deliveries.

ALTER TABLE events RENAME TO stored_events;
ALTER TABLE stored_events RENAME state TO outcome;
ALTER TABLE stored_events ALTER outcome DROP NOT NULL, DROP CONSTRAINT events_state_check;
UPDATE stored_events SET outcome = NULL WHERE outcome = 'waiting';
-- With no outcome, an event is waiting while any of its deliveries is, and is then done.
ALTER TABLE stored_events ADD CHECK (outcome IN ('done', 'skipped', 'dead', 'discarded', 'compensated'));

CREATE VIEW events AS
SELECT *, coalesce(outcome, (SELECT 'waiting' FROM deliveries WHERE event_id = event.id AND (finished_at IS NULL) IS TRUE LIMIT 1), 'done') AS state
FROM stored_events event;

-- A record's own state and refs are filled in when its event is purged.
ALTER TABLE idempotency_records RENAME TO stored_records;
ALTER TABLE stored_records ALTER state DROP NOT NULL, RESET (fillfactor);

CREATE VIEW idempotency_records AS
SELECT source, key_hash, fingerprint, event_id, repeats, created_at, repeated_at,
    coalesce((SELECT state FROM events WHERE id = record.event_id), state) AS state,
    CASE WHEN (SELECT true FROM stored_events WHERE id = record.event_id) THEN (
        SELECT jsonb_object_agg(system, reference ORDER BY finished_at, id) FROM steps
        WHERE delivery_id = ANY(ARRAY(SELECT id FROM deliveries WHERE event_id = record.event_id)) AND state = 'done' AND reference <> '')
    ELSE refs END AS refs
FROM stored_records record;

-- The tables that were written anew have lost the statistics of those columns.
ANALYZE deliveries, marks;
