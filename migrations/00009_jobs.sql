-- +goose Up

-- Background work is a River job for each row. The first start inserts those of unfinished work.
DELETE FROM river_job WHERE kind = 'task';

-- A run's step commits only if saved_at is still what it read. A run is tidied once its working rows have gone.
ALTER TABLE runs ADD saved_at timestamptz NOT NULL DEFAULT now(), ADD tidied boolean NOT NULL DEFAULT true;
UPDATE runs SET tidied = false WHERE due_at IS NOT NULL;
ALTER TABLE runs DROP fence, DROP due_at, ALTER tidied DROP DEFAULT;
CREATE INDEX runs_untidied ON runs (id) WHERE NOT tidied;

ALTER TABLE corrections DROP fence, DROP due_at;

-- A notification is pending until it has been sent, or given up.
ALTER TABLE notifications ADD pending boolean NOT NULL DEFAULT false;
UPDATE notifications SET pending = true WHERE due_at IS NOT NULL;
ALTER TABLE notifications DROP due_at;
CREATE INDEX notifications_pending ON notifications (channel, id) WHERE pending;

-- Without due_at in an index, counting an item writes no index.
DROP INDEX bulk_actions_due;
CREATE INDEX bulk_actions_running ON bulk_actions (id) WHERE state = 'running';

-- +goose Down
DROP INDEX bulk_actions_running;
CREATE INDEX bulk_actions_due ON bulk_actions (due_at) WHERE state = 'running';

ALTER TABLE notifications ADD due_at timestamptz;
UPDATE notifications SET due_at = now() WHERE pending;
ALTER TABLE notifications DROP pending;
CREATE INDEX notifications_due ON notifications (channel, id) WHERE due_at IS NOT NULL;

ALTER TABLE corrections ADD fence uuid, ADD due_at timestamptz;
UPDATE corrections SET due_at = now() WHERE state = 'approved';
CREATE INDEX corrections_due ON corrections (due_at) WHERE due_at IS NOT NULL;

ALTER TABLE runs ADD fence uuid, ADD due_at timestamptz;
UPDATE runs SET due_at = now() WHERE NOT tidied;
ALTER TABLE runs DROP saved_at, DROP tidied;
CREATE INDEX runs_due ON runs (due_at) WHERE due_at IS NOT NULL;
