-- Each result and annulment as a portal reads it. A row never changes.
CREATE TABLE feed (
    sequence bigint PRIMARY KEY,
    table_id text NOT NULL,
    entry text NOT NULL
);
CREATE INDEX feed_by_table ON feed (table_id);

CREATE TABLE days_played (
    player text NOT NULL,
    day date NOT NULL,
    PRIMARY KEY (player, day)
);

CREATE TABLE daily_players (
    day date PRIMARY KEY,
    players integer NOT NULL DEFAULT 0,
    new_players integer NOT NULL DEFAULT 0,
    returned_after_1 integer NOT NULL DEFAULT 0,
    returned_after_7 integer NOT NULL DEFAULT 0,
    returned_after_30 integer NOT NULL DEFAULT 0
);

CREATE TABLE daily_matches (
    day date NOT NULL,
    game text NOT NULL,
    matches integer NOT NULL,
    PRIMARY KEY (day, game)
);

-- The ledger fills these tables, so it is folded again.
TRUNCATE results, shares, standings, rivalries, weeks, annulled_steps;
UPDATE position SET sequence = 0;
