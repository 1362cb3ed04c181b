-- +goose Up

CREATE TABLE users (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email         text NOT NULL UNIQUE,
    password_hash text NOT NULL,
    role          text NOT NULL CHECK (role IN ('support', 'manager', 'admin')),
    created_at    timestamptz NOT NULL,
    invited       boolean NOT NULL DEFAULT false,
    disabled      boolean NOT NULL DEFAULT false,
    identity      text UNIQUE,
    signed_in_at  timestamptz
);

-- Sessions and tokens are stored as hashes, so a copy of the database signs nobody in.

CREATE TABLE sessions (
    hash       bytea PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE api_tokens (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash       bytea NOT NULL UNIQUE,
    user_id    bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    name       text NOT NULL DEFAULT '',
    ending     text NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL,
    used_at    timestamptz
);

-- An invitation or a reset. A new link takes the place of the last.
CREATE TABLE password_links (
    user_id    bigint PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    hash       bytea NOT NULL UNIQUE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE setup_tokens (
    hash       bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

-- Passwords tried lately, by a keyed hash of the account, the address or both.
CREATE TABLE guesses (
    subject    bytea PRIMARY KEY,
    count      integer NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX guesses_by_expiry ON guesses (expires_at);

-- +goose Down
DROP TABLE guesses, password_links, setup_tokens, api_tokens, sessions, users;
