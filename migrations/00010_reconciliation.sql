-- +goose Up

-- A run accounts for every record.
ALTER TABLE runs
    ADD agreed     bigint NOT NULL DEFAULT 0,
    ADD too_old    bigint NOT NULL DEFAULT 0,
    ADD not_found  bigint NOT NULL DEFAULT 0,
    ADD left_out   bigint NOT NULL DEFAULT 0,
    ADD still_open bigint NOT NULL DEFAULT 0,
    ADD stakes     jsonb;
UPDATE runs SET agreed = greatest(compared - differing - in_transit, 0) WHERE state = 'complete';
-- One that is under way was counting in another way, so it starts again.
DELETE FROM listed_records;
DELETE FROM suspects;
UPDATE runs SET phase = CASE WHEN scope = 'key' THEN 'compare' ELSE 'truth' END, reason = NULL, truth = '{}', copy = '{}',
    compared = 0, suspects = 0, confirmed = 0, in_transit = 0, differing = 0 WHERE state = 'running';

ALTER TABLE suspects ADD asked boolean NOT NULL DEFAULT false;

-- The keys behind a run's counts, some thousands to a row.
CREATE TABLE run_records (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id     bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    verdict    text NOT NULL,
    keys       text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX run_records_by_run ON run_records (run_id, verdict, id);
CREATE INDEX run_records_by_time ON run_records (created_at);

ALTER TABLE corrections ADD cautions jsonb;
