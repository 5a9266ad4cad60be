ALTER TABLE players
    ADD appear_offline boolean NOT NULL DEFAULT false,
    ADD challenges_from text NOT NULL DEFAULT 'anyone';

-- For a search by the start of a name, with or without Turkish letters.
CREATE INDEX players_by_plain_name ON players ((translate(name_key, 'çğıöşüâîû', 'cgiosuaiu') COLLATE "C"));

-- A row is a request. Two players are friends when each has a row for the other.
CREATE TABLE friend_requests (
    player text NOT NULL REFERENCES players,
    friend text NOT NULL REFERENCES players,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player, friend)
);
CREATE INDEX friend_requests_by_friend ON friend_requests (friend);

CREATE TABLE clubs (
    id text PRIMARY KEY,
    name text NOT NULL,
    name_key text NOT NULL UNIQUE,
    description text NOT NULL,
    joining text NOT NULL,
    invitation text
);

CREATE TABLE club_members (
    club text NOT NULL REFERENCES clubs ON DELETE CASCADE,
    player text NOT NULL REFERENCES players,
    role text NOT NULL,
    since timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (club, player)
);
CREATE INDEX club_members_by_player ON club_members (player);

-- From a ban until every tournament has been told of it.
ALTER TABLE players ADD ban_unfinished boolean NOT NULL DEFAULT false;
CREATE INDEX bans_unfinished ON players (id) WHERE ban_unfinished;

ALTER TABLE hosted ADD club text;
CREATE INDEX hosted_by_club ON hosted (club) WHERE waiting AND club IS NOT NULL;
