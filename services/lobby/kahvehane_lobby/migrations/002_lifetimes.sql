-- To the day. A session from before this column begins its lifetime now.
ALTER TABLE sessions ADD used_at timestamptz NOT NULL DEFAULT now();
CREATE INDEX sessions_by_use ON sessions (used_at) WHERE label IS NULL;

-- Set once an idle guest is found to have sat at a table, so that they are not asked about again.
ALTER TABLE players ADD has_played boolean NOT NULL DEFAULT false;
CREATE INDEX guests_unplayed ON players (created_at) WHERE registered_at IS NULL AND NOT has_played;

-- The password hash that the player last proved to know. Erasure needs it to be the current one.
ALTER TABLE players ADD confirmed_hash text;

CREATE INDEX accounts_without_a_key ON players (id) WHERE password_hash IS NOT NULL AND name_key IS NULL;
CREATE INDEX hosted_spent ON hosted (created_at) WHERE NOT waiting OR seats IS NULL;
