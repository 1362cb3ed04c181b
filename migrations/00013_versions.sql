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
