-- +goose Up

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
