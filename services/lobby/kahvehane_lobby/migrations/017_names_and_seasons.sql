-- Somebody whom an organiser has entered by name. The owner is a club, or a tournament that is no club's.
CREATE TABLE named_players (
    id text PRIMARY KEY,
    owner text NOT NULL,
    name text NOT NULL,
    name_key text NOT NULL,
    account text REFERENCES players
);
-- Rows with the same owner and key are one person, who was first entered under two spellings.
CREATE INDEX named_players_by_name ON named_players (owner, name_key);
CREATE INDEX named_players_by_account ON named_players (account) WHERE account IS NOT NULL;

-- How far its club's members have been told of it. Those that there are already are no news.
ALTER TABLE tournaments ADD told integer NOT NULL DEFAULT 3;
ALTER TABLE tournaments ALTER told SET DEFAULT 0;

CREATE TABLE seasons (
    id text PRIMARY KEY,
    club text NOT NULL REFERENCES clubs ON DELETE CASCADE,
    name text NOT NULL,
    first_day date NOT NULL,
    last_day date NOT NULL,
    points integer[] NOT NULL,
    for_playing integer NOT NULL,
    best integer,
    television text
);
CREATE INDEX seasons_by_club ON seasons (club);

CREATE TABLE announcements (
    id text PRIMARY KEY,
    club text NOT NULL REFERENCES clubs ON DELETE CASCADE,
    author text NOT NULL REFERENCES players,
    text text NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX announcements_by_club ON announcements (club);
CREATE INDEX announcements_by_author ON announcements (author);
