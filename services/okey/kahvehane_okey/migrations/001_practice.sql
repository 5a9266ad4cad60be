-- Positions in which a player went wrong. `gap` is the days between the last try and the next.
CREATE TABLE problems (
    player text,
    id text,
    problem jsonb NOT NULL,
    loss real NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now(),
    gap integer NOT NULL DEFAULT 0,
    tried_on date,
    due date NOT NULL,
    PRIMARY KEY (player, id)
);
