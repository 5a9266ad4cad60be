CREATE TABLE files (
    name text PRIMARY KEY,
    shard integer NOT NULL
);

-- Which block of which file holds each table.
CREATE TABLE tables (
    table_id text PRIMARY KEY,
    file text NOT NULL REFERENCES files ON DELETE CASCADE,
    start integer NOT NULL,
    length integer NOT NULL,
    -- The stream's sequence of its last archived commit, until JetStream has dropped them.
    unpurged_until bigint
);
CREATE INDEX tables_by_file ON tables (file);
CREATE INDEX tables_unpurged ON tables (table_id) WHERE unpurged_until IS NOT NULL;
