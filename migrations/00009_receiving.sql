-- +goose Up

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
