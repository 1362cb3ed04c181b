-- +goose Up

ALTER TABLE events
    ADD ties       numeric[] NOT NULL DEFAULT '{}',
    ADD part       text NOT NULL DEFAULT '',
    ADD milestones jsonb;

ALTER TABLE onces ADD scrubbed boolean NOT NULL DEFAULT false;
