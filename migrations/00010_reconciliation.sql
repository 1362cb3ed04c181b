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
-- One that has begun to count did so in another way, and compares its listings again.
DELETE FROM suspects;
UPDATE runs SET phase = 'compare', compared = 0, suspects = 0, confirmed = 0, in_transit = 0, differing = 0
WHERE state = 'running' AND phase IN ('confirm', 'propose');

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

-- Records that were typed into a copy by hand.
ALTER TABLE runs ADD probable bigint NOT NULL DEFAULT 0, ADD unmatched bigint NOT NULL DEFAULT 0, ADD linked bigint NOT NULL DEFAULT 0;
ALTER TABLE listed_records ADD reference text, ADD entity text, ADD entity_key uuid;
ALTER TABLE suspects ADD alone text NOT NULL DEFAULT '';

-- Working rows: the links that a run will make if it completes.
CREATE TABLE due_links (
    run_id     bigint NOT NULL,
    key        text COLLATE "C" NOT NULL,
    entity     text NOT NULL,
    entity_key uuid NOT NULL,
    reference  text NOT NULL,
    PRIMARY KEY (run_id, key)
);

-- A copy's records that had no counterpart when they were last seen.
CREATE TABLE strays (
    reconciliation text NOT NULL,
    reference      text NOT NULL,
    key            text COLLATE "C" NOT NULL,
    record         bytea NOT NULL,
    changed_at     timestamptz,
    seen_at        timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (reconciliation, reference)
);

CREATE TABLE matches (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    reconciliation  text NOT NULL,
    state           text NOT NULL CHECK (state IN ('offered', 'linked', 'refused')),
    key             text COLLATE "C" NOT NULL,
    entity          text NOT NULL,
    entity_key      uuid NOT NULL,
    reference       text NOT NULL,
    copy_key        text NOT NULL,
    changed_at      timestamptz,
    copy_changed_at timestamptz,
    labels          jsonb,
    differences     jsonb,
    signs           jsonb,
    rivals          boolean NOT NULL,
    seen_at         timestamptz NOT NULL,
    UNIQUE (reconciliation, key, reference)
);
CREATE INDEX matches_by_reference ON matches (reconciliation, reference);
CREATE INDEX matches_offered ON matches (id) WHERE state = 'offered';

-- The approvals so far of a correction that needs several managers.
ALTER TABLE corrections ADD signatures jsonb, ADD signature_told boolean NOT NULL DEFAULT false;
CREATE INDEX corrections_signed ON corrections (reconciliation) WHERE state = 'pending' AND signatures IS NOT NULL;

-- What people have said of what their files leave open, such as the order of day and month.
ALTER TABLE uploads ADD answers jsonb;
CREATE TABLE upload_habits (reconciliation text PRIMARY KEY, answers jsonb NOT NULL);
