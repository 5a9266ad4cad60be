-- Tables with the same shard and game share a clock, so wake-ups are looked up by those two.
CREATE INDEX wakeups_by_clock ON wakeups (split_part(table_id, '-', 1), split_part(table_id, '-', 2), due)
    WHERE due IS NOT NULL;
DROP INDEX wakeups_by_due;

ALTER TABLE wakeups ADD noted_at timestamptz NOT NULL DEFAULT now();
CREATE INDEX wakeups_spent ON wakeups (noted_at) WHERE due IS NULL;
