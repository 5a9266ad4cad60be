-- A file of results belongs to no shard.
ALTER TABLE files ALTER shard DROP NOT NULL;

-- The entries that have left the results stream. Their files hold them too, so either can be made from the other.
CREATE TABLE result_entries (
    sequence bigint PRIMARY KEY,
    subject text NOT NULL,
    -- Null if both were lost, and the operator has accepted that.
    data bytea
);
CREATE INDEX result_entries_by_subject ON result_entries (subject);
