-- +goose Up

ALTER TABLE events
    ADD ties       numeric[] NOT NULL DEFAULT '{}',
    ADD part       text NOT NULL DEFAULT '',
    ADD milestones jsonb;

ALTER TABLE onces ADD scrubbed boolean NOT NULL DEFAULT false;

ALTER TABLE steps DROP looked, DROP looking_in, ADD absence jsonb;
ALTER TABLE deliveries ADD replayed boolean NOT NULL DEFAULT false;
