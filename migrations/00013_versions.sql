-- +goose Up

-- Every config that has run. No text holds a secret. file is empty for a stored one.
CREATE TABLE config_versions (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest     text NOT NULL,
    file       text NOT NULL,
    text       text NOT NULL,
    included   text NOT NULL,
    uses       jsonb,
    restores   bigint NOT NULL,
    author     text NOT NULL,
    reason     text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- A secret has a row for each address that it may be sent to, and one with none until a config that uses it is published.
CREATE TABLE secrets (
    name       text NOT NULL,
    address    text NOT NULL,
    sealed     bytea NOT NULL,
    entered_by text NOT NULL,
    entered_at timestamptz NOT NULL,
    PRIMARY KEY (name, address)
);

-- A draft that was run over the stored events. text has no secrets, and is kept only until the job has ended.
CREATE TABLE rehearsals (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest     bytea NOT NULL,
    text       text NOT NULL,
    state      text NOT NULL CHECK (state IN ('running', 'done', 'failed')),
    failure    text NOT NULL,
    author     text NOT NULL,
    since      timestamptz NOT NULL,
    version    bigint NOT NULL,
    total      bigint NOT NULL,
    read       bigint NOT NULL,
    events     bigint NOT NULL,
    left_out   bigint NOT NULL,
    changed    bigint NOT NULL,
    failing    bigint NOT NULL,
    risks      bigint NOT NULL,
    mended     bigint NOT NULL,
    groups     jsonb,
    created_at timestamptz NOT NULL
);

-- All that a rehearsal quotes of an event, masked. It goes with the event's body.
CREATE TABLE rehearsal_examples (
    rehearsal_id bigint NOT NULL REFERENCES rehearsals ON DELETE CASCADE,
    place        integer NOT NULL,
    event_id     bigint NOT NULL,
    example      jsonb NOT NULL,
    PRIMARY KEY (rehearsal_id, place, event_id)
);
CREATE INDEX rehearsal_examples_by_event ON rehearsal_examples (event_id);

-- What an admin has changed and not yet published. No text holds a secret.
CREATE TABLE drafts (
    author text PRIMARY KEY,
    base   bigint NOT NULL REFERENCES config_versions,
    text   text NOT NULL
);
