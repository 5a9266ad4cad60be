CREATE TABLE players (
    id text PRIMARY KEY,
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sessions (
    token_hash bytea PRIMARY KEY,
    player text NOT NULL REFERENCES players ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- A row is written before its table opens: `request` is what makes a repeated request yield the same table.
CREATE TABLE hosted (
    table_id text PRIMARY KEY,
    request text NOT NULL UNIQUE,
    host text NOT NULL,
    game text NOT NULL,
    listed boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- The rest follows the table's events.
    options jsonb,
    seats integer,
    seated integer NOT NULL DEFAULT 0,
    waiting boolean NOT NULL DEFAULT true
);

CREATE INDEX hosted_waiting_by_host ON hosted (host) WHERE waiting;
CREATE INDEX hosted_on_offer ON hosted (created_at) WHERE waiting AND listed;
