-- +goose Up

-- While a node looks after a correction, fence is set and due_at is the end of its lease.
ALTER TABLE corrections ADD fence uuid;

-- After a resume, how far the walk that takes lanes off the shelf has come.
CREATE TABLE unshelvings (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    after_entity uuid NOT NULL
);
