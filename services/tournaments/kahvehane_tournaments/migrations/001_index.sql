-- All of this follows from the streams. With both positions at 0 it is made again.
CREATE TABLE positions (tournaments bigint NOT NULL, results bigint NOT NULL);
INSERT INTO positions VALUES (0, 0);

CREATE TABLE tournaments (
    id text PRIMARY KEY,
    version integer NOT NULL,
    terms jsonb NOT NULL,
    phase text NOT NULL,
    players integer NOT NULL,
    organiser text,
    club text,
    listed boolean NOT NULL,
    starts_at bigint NOT NULL,
    -- Until its seed is revealed, the service has work to do for it.
    revealed boolean NOT NULL
);
CREATE INDEX tournaments_unrevealed ON tournaments (starts_at) WHERE NOT revealed;
CREATE INDEX tournaments_by_start ON tournaments (starts_at);
CREATE INDEX tournaments_by_organiser ON tournaments (organiser);

CREATE TABLE entrants (
    tournament text NOT NULL,
    player text NOT NULL,
    checked_in boolean NOT NULL,
    trophy integer,
    PRIMARY KEY (tournament, player)
);
CREATE INDEX entrants_by_player ON entrants (player);
