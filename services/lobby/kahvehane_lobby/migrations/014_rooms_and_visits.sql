CREATE TABLE rooms (
    id text PRIMARY KEY,
    key text NOT NULL,
    name text NOT NULL,
    game text NOT NULL,
    options jsonb NOT NULL,
    hidden boolean NOT NULL DEFAULT false
);

-- The owner is the member of longest standing who is not banned.
CREATE TABLE room_members (
    room text NOT NULL REFERENCES rooms ON DELETE CASCADE,
    player text NOT NULL REFERENCES players,
    since timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The last table that was started for them, and when.
    table_id text,
    seated_at timestamptz,
    PRIMARY KEY (room, player)
);
CREATE INDEX room_members_by_player ON room_members (player);

ALTER TABLE acts ADD room text;

-- Who has a room's or a waiting table's page in front of them. Pages say it again, so a crash may lose it.
CREATE UNLOGGED TABLE visits (
    place text NOT NULL,
    player text NOT NULL,
    until timestamptz NOT NULL,
    PRIMARY KEY (place, player)
);
CREATE INDEX visits_by_player ON visits (player);

-- Who has asked to be told when somebody comes to play a game.
CREATE TABLE lookouts (
    player text NOT NULL REFERENCES players,
    game text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player, game)
);

ALTER TABLE seeks ADD meanwhile text;

-- `seated` is kept only for a room's table, and leaves out whoever the computer plays for.
ALTER TABLE table_states ADD room text, ADD seated text[] NOT NULL DEFAULT '{}';
CREATE INDEX table_states_by_room ON table_states (room) WHERE room IS NOT NULL AND ended_at IS NULL;
