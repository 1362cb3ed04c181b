-- +goose Up

-- A source's poll, under the name that the source had first. A worker commits only if revision is the one that it read.
CREATE TABLE polls (
    id            integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source        text NOT NULL UNIQUE,
    revision      bigint NOT NULL,
    rules         text NOT NULL,
    edited_at     timestamptz NOT NULL,
    timing        text NOT NULL,
    due_at        timestamptz,
    since         timestamptz NOT NULL,
    floor         timestamptz NOT NULL,
    place         timestamptz,
    passed_at     timestamptz,
    failure       jsonb,
    failing_since timestamptz,
    CHECK ((failure IS NULL) = (failing_since IS NULL))
) WITH (fillfactor = 10);

CREATE TABLE passes (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    poll_id     integer NOT NULL REFERENCES polls,
    kind        text NOT NULL CHECK (kind IN ('changes', 'past', 'preview')),
    state       text NOT NULL CHECK (state IN ('running', 'done', 'failed', 'cancelled')),
    reason      jsonb,
    from_time   timestamptz,
    to_time     timestamptz,
    progress    jsonb NOT NULL,
    read        bigint NOT NULL,
    new         bigint NOT NULL,
    forecast    jsonb NOT NULL,
    started_by  text NOT NULL,
    started_at  timestamptz NOT NULL,
    saved_at    timestamptz NOT NULL,
    finished_at timestamptz,
    CHECK ((finished_at IS NULL) = (state = 'running')),
    CHECK (kind = 'changes' OR from_time <= to_time)
) WITH (fillfactor = 50);
CREATE INDEX passes_by_poll ON passes (poll_id, id);
CREATE INDEX passes_running ON passes (poll_id) WHERE state = 'running';

-- How each record stood when it was last listed, as hashes under the secret key.
-- Retention and erasure leave it, or an old record would look new.
CREATE TABLE polled_records (
    key        bigint NOT NULL,
    digest     bigint NOT NULL,
    former     bigint NOT NULL,
    shape      bigint NOT NULL,
    event_id   bigint NOT NULL,
    changed_at timestamptz,
    read_at    timestamptz NOT NULL,
    poll_id    integer NOT NULL,
    touched    boolean NOT NULL,
    sequence   numeric,
    PRIMARY KEY (key, poll_id)
);
CREATE INDEX polled_records_by_digest ON polled_records (digest);

ALTER TABLE deliveries ADD behind boolean NOT NULL DEFAULT false;
