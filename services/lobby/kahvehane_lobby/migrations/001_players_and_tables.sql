-- An erased player keeps this row, emptied, because the log goes on naming the id.
CREATE TABLE players (
    id text PRIMARY KEY,
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- A guest has none of these four.
    name_key text UNIQUE,
    password_hash text,
    recovery_hash bytea,
    registered_at bigint,
    muted_until timestamptz NOT NULL DEFAULT '-infinity',
    banned_until timestamptz NOT NULL DEFAULT '-infinity'
);

-- With a label, it is a personal API token.
CREATE TABLE sessions (
    token_hash bytea PRIMARY KEY,
    player text NOT NULL REFERENCES players,
    label text,
    created_at bigint NOT NULL
);

CREATE INDEX sessions_by_player ON sessions (player);

-- Guesses at a password that were wrong, or are being checked.
CREATE TABLE guesses (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name_key text NOT NULL,
    address text NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX guesses_by_name ON guesses (name_key);
CREATE INDEX guesses_by_address ON guesses (address);
CREATE INDEX guesses_by_age ON guesses (at);

-- A row is written before its table opens: `request` is what makes a repeated request yield the same table.
CREATE TABLE hosted (
    table_id text PRIMARY KEY,
    request text NOT NULL UNIQUE,
    host text NOT NULL,
    game text NOT NULL,
    listed boolean NOT NULL,
    invited text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- The rest follows the table's events.
    options jsonb,
    friendly boolean,
    seats integer,
    seated integer NOT NULL DEFAULT 0,
    waiting boolean NOT NULL DEFAULT true
);

CREATE INDEX hosted_waiting_by_host ON hosted (host) WHERE waiting;
CREATE INDEX hosted_on_offer ON hosted (created_at) WHERE waiting AND listed;

CREATE TABLE seeks (
    player text PRIMARY KEY,
    request text NOT NULL,
    game text NOT NULL,
    options jsonb NOT NULL,
    rating integer NOT NULL,
    -- The latest requests that this one has replaced, from other tabs.
    replaced text[] NOT NULL DEFAULT '{}',
    since timestamptz NOT NULL DEFAULT now(),
    seen_at timestamptz NOT NULL DEFAULT now(),
    -- Once it is paired.
    table_id text,
    party text[]
);

CREATE INDEX seeks_unpaired ON seeks (game, seen_at) WHERE table_id IS NULL;

CREATE TABLE blocks (
    player text NOT NULL REFERENCES players,
    blocked text NOT NULL REFERENCES players,
    PRIMARY KEY (player, blocked)
);

CREATE INDEX blocks_by_blocked ON blocks (blocked);

CREATE TABLE reports (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at bigint NOT NULL,
    reporter text NOT NULL REFERENCES players,
    accused text NOT NULL REFERENCES players,
    table_id text NOT NULL,
    reason text NOT NULL,
    lines text[] NOT NULL,
    UNIQUE (accused, reporter, table_id)
);
