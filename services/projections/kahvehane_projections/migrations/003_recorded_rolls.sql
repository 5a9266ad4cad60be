-- The rolls in each commit of a table that is in play. They go when the table is counted.
CREATE TABLE rolls (
    table_id text NOT NULL,
    version integer NOT NULL,
    rolls integer[] NOT NULL,  -- each from 0 to 35
    PRIMARY KEY (table_id, version)
);
