-- Commits arrive in any order, so any of them may create the row, and most columns may be empty for a while.
CREATE TABLE tables (
    table_id text PRIMARY KEY,
    options jsonb,
    against text,
    on_show boolean,
    opened_at bigint,
    outcome jsonb,
    -- As of this version.
    version integer NOT NULL DEFAULT 0,
    begun boolean,
    revealed boolean,
    awaited text[],
    deadline bigint
);

CREATE INDEX tables_unrevealed ON tables (opened_at) WHERE NOT revealed;
CREATE INDEX tables_on_show ON tables (opened_at) WHERE on_show AND outcome IS NULL;

CREATE TABLE seats (
    table_id text NOT NULL,
    player text NOT NULL,
    -- Empty for a player who is only challenged.
    seat integer,
    ended_at bigint,
    verdict text,
    PRIMARY KEY (table_id, player)
);

CREATE INDEX seats_by_player ON seats (player, ended_at DESC, table_id);

CREATE TABLE records (
    table_id text PRIMARY KEY,
    body bytea NOT NULL
);

-- How often each of the 36 rolls came up: at each revealed table with dice, and at all of them.
CREATE TABLE tallies (
    table_id text PRIMARY KEY,
    counts integer[] NOT NULL
);

CREATE TABLE dice (
    roll integer PRIMARY KEY,
    count bigint NOT NULL DEFAULT 0
);

INSERT INTO dice SELECT generate_series(0, 35);
