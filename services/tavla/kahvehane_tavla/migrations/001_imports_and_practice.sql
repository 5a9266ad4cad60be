-- Matches that were played elsewhere. `heading` is what a list shows of `body`.
CREATE TABLE imports (
    id text PRIMARY KEY,
    player text NOT NULL,
    imported_at timestamptz NOT NULL DEFAULT now(),
    shared boolean NOT NULL DEFAULT false,
    heading jsonb NOT NULL,
    body bytea NOT NULL
);

CREATE INDEX imports_of_player ON imports (player, imported_at);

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

CREATE TABLE match_errors (
    player text,
    table_id text,
    ended_at timestamptz NOT NULL,
    phases jsonb NOT NULL,
    PRIMARY KEY (player, table_id)
);
