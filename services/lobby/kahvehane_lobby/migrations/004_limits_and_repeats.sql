-- Copies of one request are one guess.
ALTER TABLE guesses ADD request bytea;
CREATE UNIQUE INDEX guesses_once ON guesses (name_key, request);

-- Tables that were not played to the end count against their host's hourly limit.
ALTER TABLE hosted ADD played_out boolean NOT NULL DEFAULT false;
CREATE INDEX hosted_unplayed_by_host ON hosted (host, created_at) WHERE NOT played_out;

-- Of a rematch: play had begun at the table that it follows.
ALTER TABLE hosted ADD follows_play boolean NOT NULL DEFAULT false;

-- Encrypted by the gateway, with a key that only a copy of the request brings.
CREATE TABLE answers (
    lookup bytea PRIMARY KEY,
    sealed bytea NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX answers_by_age ON answers (at);
