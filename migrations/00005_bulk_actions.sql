-- +goose Up

-- A worker holds an action's row while it does one item, so the row is the lease,
-- and an item's effect and its count are one commit.
CREATE TABLE bulk_actions (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    action      text NOT NULL CHECK (action IN ('replay', 'discard', 'assign', 'reprocess')),
    state       text NOT NULL CHECK (state IN ('running', 'done', 'cancelled')),
    actor       text NOT NULL,
    reason      text NOT NULL,
    owner       text NOT NULL,
    rate        double precision NOT NULL CHECK (rate > 0),
    total       bigint NOT NULL,
    done        bigint NOT NULL,
    skipped     bigint NOT NULL,
    failed      bigint NOT NULL,
    last_target bigint NOT NULL,
    due_at      timestamptz NOT NULL,
    created_at  timestamptz NOT NULL,
    finished_at timestamptz,
    CHECK (done + skipped + failed <= total)
);
CREATE INDEX bulk_actions_due ON bulk_actions (due_at) WHERE state = 'running';

-- What an action has yet to do, and what it left undone. A target is a dead
-- letter, or an event to reprocess.
CREATE TABLE bulk_items (
    bulk_action_id bigint NOT NULL,
    target         bigint NOT NULL,
    reason         jsonb,
    PRIMARY KEY (bulk_action_id, target)
);

-- +goose Down
DROP TABLE bulk_items, bulk_actions;
