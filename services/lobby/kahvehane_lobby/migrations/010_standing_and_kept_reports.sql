ALTER TABLE clubs
    ADD hidden boolean NOT NULL DEFAULT false,
    -- Of the names that moderators took away.
    ADD former_name_keys text[] NOT NULL DEFAULT '{}';

-- They come back only by a new link, or if an admin accepts them.
CREATE TABLE club_expulsions (
    club text NOT NULL REFERENCES clubs ON DELETE CASCADE,
    player text NOT NULL REFERENCES players,
    PRIMARY KEY (club, player)
);
CREATE INDEX club_expulsions_by_player ON club_expulsions (player);

-- For good, and past the club's end, since this decides who may see the table.
CREATE TABLE club_tables (
    table_id text PRIMARY KEY,
    club text NOT NULL
);
INSERT INTO club_tables
WITH RECURSIVE of_clubs (table_id, club) AS (
    SELECT table_id, club FROM hosted WHERE club IS NOT NULL
    UNION
    SELECT hosted.table_id, of_clubs.club FROM of_clubs JOIN hosted ON request = 'rematch/' || of_clubs.table_id
)
SELECT * FROM of_clubs;

-- What people typed about a tournament, and who may see it. The rest is in its log.
CREATE TABLE tournaments (
    id text PRIMARY KEY,
    organiser text,
    club text,
    name text NOT NULL,
    hidden boolean NOT NULL DEFAULT false,
    television text,
    television_by text,
    -- Until the tournaments service has cancelled it.
    is_closing boolean NOT NULL DEFAULT false
);
CREATE INDEX tournaments_by_organiser ON tournaments (organiser);
CREATE INDEX tournaments_by_club ON tournaments (club);
CREATE INDEX tournaments_on_television ON tournaments (television_by) WHERE television_by IS NOT NULL;
CREATE INDEX tournaments_closing ON tournaments (id) WHERE is_closing;

CREATE TABLE tournament_reasons (
    tournament text NOT NULL REFERENCES tournaments,
    act text NOT NULL,
    reason text NOT NULL,
    author text,
    about text,
    PRIMARY KEY (tournament, act)
);
CREATE INDEX tournament_reasons_by_author ON tournament_reasons (author);
CREATE INDEX tournament_reasons_by_subject ON tournament_reasons (about);

-- From the loss of a standing until no table or tournament waits for the player. An empty club is the whole site.
CREATE TABLE departures (
    player text NOT NULL,
    club text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player, club)
);
INSERT INTO departures (player, club) SELECT id, '' FROM players WHERE banned_until > now();
ALTER TABLE players DROP ban_unfinished;
UPDATE players SET is_moderator = false WHERE banned_until > now();
UPDATE players SET appear_offline = false, challenges_from = 'anyone', mute_reason = '', ban_reason = ''
WHERE name = '';

-- An act can be on a club or a tournament, and several people can be told of it.
ALTER TABLE acts ALTER player DROP NOT NULL, ADD club text, ADD tournament text;
CREATE INDEX acts_by_table ON acts (table_id) WHERE table_id IS NOT NULL;
CREATE TABLE act_notices (
    player text NOT NULL REFERENCES players,
    act bigint NOT NULL REFERENCES acts,
    seen boolean NOT NULL DEFAULT false,
    PRIMARY KEY (player, act)
);
CREATE INDEX act_notices_by_act ON act_notices (act);
INSERT INTO act_notices SELECT player, number, seen FROM acts JOIN players ON id = player
WHERE seen IS NOT NULL AND name <> '';
ALTER TABLE acts DROP seen;

ALTER TABLE reports
    DROP CONSTRAINT reports_accused_reporter_table_id_key,
    ADD closed_at bigint,
    ADD closed_by bigint REFERENCES acts,
    ADD reply text NOT NULL DEFAULT '',
    -- Whether its author has seen that it was handled.
    ADD seen boolean NOT NULL DEFAULT false;
CREATE UNIQUE INDEX reports_open ON reports (accused, reporter, table_id) WHERE closed_at IS NULL;
CREATE INDEX reports_by_accused ON reports (accused);
CREATE INDEX reports_by_reporter ON reports (reporter);
