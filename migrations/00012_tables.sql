-- +goose Up

-- One row for each table of the config. Whoever changes the table's rows holds it, and by held_at has the nodes forget them.
CREATE TABLE table_heads (
    name       text PRIMARY KEY,
    key_column text NOT NULL,
    held_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    row_count  bigint NOT NULL DEFAULT 0,
    answers    jsonb -- that its next upload starts with
);

-- cells has the columns other than the key, by name. One that leaves the config stays here.
CREATE TABLE table_rows (
    table_name text COLLATE "C" NOT NULL,
    key        text COLLATE "C" NOT NULL CHECK (key <> ''),
    cells      jsonb NOT NULL,
    PRIMARY KEY (table_name, key)
);
CREATE INDEX table_rows_by_cell ON table_rows USING gin (cells jsonb_path_ops);

-- The rows that open and discarded letters wait for. column_name is empty for the key.
CREATE TABLE awaited_rows (
    letter_id   bigint NOT NULL REFERENCES dead_letters ON DELETE CASCADE,
    tag         text NOT NULL,
    table_name  text COLLATE "C" NOT NULL,
    column_name text NOT NULL,
    value       text COLLATE "C" NOT NULL,
    shown       text NOT NULL,
    PRIMARY KEY (letter_id, tag)
);

-- An upload is for a reconciliation or for a table.
ALTER TABLE uploads ADD for_table text NOT NULL DEFAULT '';
