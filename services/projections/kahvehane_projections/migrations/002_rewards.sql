-- How far the results stream has been folded into the tables below. It changes with them, or not at all.
CREATE TABLE position (sequence bigint NOT NULL);
INSERT INTO position VALUES (0);

CREATE TABLE results (
    sequence bigint PRIMARY KEY,
    table_id text NOT NULL UNIQUE,
    game text NOT NULL,
    options jsonb NOT NULL,
    listed boolean NOT NULL,
    ended_at bigint NOT NULL,
    reason text NOT NULL,
    players text[] NOT NULL,
    scores integer[] NOT NULL,
    why text,
    note text,
    -- The day and the players, if it counts towards their daily limit.
    sitting text
);

CREATE INDEX results_by_sitting ON results (sitting) WHERE sitting IS NOT NULL;

CREATE TABLE shares (
    player text NOT NULL,
    sequence bigint NOT NULL,
    game text NOT NULL,
    seat integer NOT NULL,
    ended_at bigint NOT NULL,
    rank integer NOT NULL,
    won boolean NOT NULL,
    rating integer,
    change integer NOT NULL,
    cekirdek integer NOT NULL,
    PRIMARY KEY (player, sequence)
);

CREATE TABLE standings (
    player text NOT NULL,
    game text NOT NULL,
    rating integer NOT NULL,
    wins integer NOT NULL,
    losses integer NOT NULL,
    feats integer NOT NULL,
    cekirdek integer NOT NULL,
    PRIMARY KEY (player, game)
);

-- How often `player` ranked above `rival`.
CREATE TABLE rivalries (
    player text NOT NULL,
    rival text NOT NULL,
    game text NOT NULL,
    times integer NOT NULL,
    PRIMARY KEY (player, rival, game)
);

CREATE TABLE weeks (
    player text NOT NULL,
    game text NOT NULL,
    week date NOT NULL,
    cekirdek integer NOT NULL,
    wins integer NOT NULL,
    PRIMARY KEY (player, game, week)
);

CREATE INDEX weeks_in_order ON weeks (game, week, cekirdek DESC, wins DESC, player);
