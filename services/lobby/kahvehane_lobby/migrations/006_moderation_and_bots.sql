ALTER TABLE players
    ADD is_moderator boolean NOT NULL DEFAULT false,
    ADD bot_since bigint,
    ADD mute_reason text NOT NULL DEFAULT '',
    ADD ban_reason text NOT NULL DEFAULT '',
    -- Of the names that moderators took away. They still sign in, and cannot be taken back.
    ADD former_skeletons text[] NOT NULL DEFAULT '{}';
CREATE INDEX players_by_former_skeletons ON players USING gin (former_skeletons);
CREATE INDEX players_ever_banned ON players (banned_until) WHERE banned_until > '-infinity';
CREATE INDEX bots ON players (bot_since) WHERE bot_since IS NOT NULL;

ALTER TABLE seeks ADD with_bots boolean NOT NULL DEFAULT false;

CREATE TABLE acts (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    request text NOT NULL UNIQUE,
    at bigint NOT NULL,
    -- Empty for the operator.
    moderator text REFERENCES players,
    player text NOT NULL REFERENCES players,
    measure text NOT NULL,
    reason text NOT NULL,
    until bigint,
    table_id text,
    old_name text,
    -- Empty if the player is not told of it.
    seen boolean,
    -- An annulment is carried out after it is recorded.
    finished boolean NOT NULL
);
CREATE INDEX acts_by_player ON acts (player);
CREATE INDEX acts_by_moderator ON acts (moderator);
CREATE INDEX acts_unfinished ON acts (number) WHERE NOT finished;

-- Where a guest or an account was made from, as a keyed hash.
CREATE TABLE addresses (
    player text NOT NULL REFERENCES players ON DELETE CASCADE,
    hash text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player, hash)
);
CREATE INDEX addresses_by_hash ON addresses (hash, at);
CREATE INDEX addresses_by_age ON addresses (at);
-- These held plain addresses.
DELETE FROM guesses;

CREATE TABLE invitations (
    code text PRIMARY KEY,
    label text NOT NULL,
    moderator text,
    uses integer NOT NULL,
    used integer NOT NULL DEFAULT 0,
    expires_at bigint NOT NULL
);

-- The sockets of seated players: when each came and went, and the commands that were refused on it.
CREATE TABLE socket_events (
    table_id text NOT NULL,
    player text NOT NULL,
    socket text NOT NULL,
    at bigint NOT NULL,
    kind text NOT NULL,
    code text,
    gateway text NOT NULL,
    PRIMARY KEY (table_id, at, socket, kind)
);
CREATE INDEX socket_events_by_player ON socket_events (player);
CREATE INDEX socket_events_by_age ON socket_events USING brin (at);

-- A gateway that is killed cannot report the end of its sockets. Its silence does.
CREATE TABLE gateways (
    id text PRIMARY KEY,
    seen_at timestamptz NOT NULL
);
