-- A row outlives its table, with no due time, so that a commit delivered late cannot revive a wake-up.
CREATE TABLE wakeups (
    table_id text PRIMARY KEY,
    version integer NOT NULL,
    due bigint,          -- play time
    sent_at timestamptz
);

CREATE INDEX wakeups_by_due ON wakeups (due) WHERE due IS NOT NULL;
