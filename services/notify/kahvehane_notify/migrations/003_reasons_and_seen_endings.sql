-- Why the table ended, in a notice of that.
ALTER TABLE notices ADD reason text;

-- A player can see an ending before its notice is written. The notice is then read from the start.
CREATE TABLE seen_endings (
    player text PRIMARY KEY,
    table_id text NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);
