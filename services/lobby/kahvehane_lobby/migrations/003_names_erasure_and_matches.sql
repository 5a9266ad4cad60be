-- The same for names that look alike. It is not unique, because accounts from before it may collide.
-- The lobby fills it in as it starts.
ALTER TABLE players ADD skeleton text;
CREATE INDEX players_by_skeleton ON players (skeleton) WHERE skeleton IS NOT NULL;
DROP INDEX accounts_without_a_key;
CREATE INDEX accounts_without_keys ON players (id)
    WHERE password_hash IS NOT NULL AND (name_key IS NULL OR skeleton IS NULL);

-- An erasure is finished when no table waits for the player, and no other service holds anything of theirs.
ALTER TABLE players ADD erased_at timestamptz, ADD erasure_finished boolean NOT NULL DEFAULT false;
UPDATE players SET erased_at = now() WHERE name = '';
CREATE INDEX erased_accounts ON players (erased_at) WHERE name = '' AND registered_at IS NOT NULL;
CREATE INDEX erasures_unfinished ON players (id) WHERE name = '' AND NOT erasure_finished;

-- Live tables among people, from when they fill. Their players' other tables are not on offer meanwhile.
CREATE TABLE live_tables (
    table_id text PRIMARY KEY,
    players text[] NOT NULL,
    ended_at timestamptz
);
CREATE INDEX live_tables_by_player ON live_tables USING gin (players) WHERE ended_at IS NULL;
CREATE INDEX live_tables_spent ON live_tables (ended_at) WHERE ended_at IS NOT NULL;
