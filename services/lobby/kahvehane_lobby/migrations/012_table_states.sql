-- What was asked for stays in `table_requests`. What follows from the log moves to `table_states`.
CREATE TABLE table_states (
    table_id text PRIMARY KEY,
    version integer NOT NULL,
    options jsonb NOT NULL,
    friendly boolean NOT NULL,
    free_seats integer NOT NULL,
    invited text[] NOT NULL,
    -- The players of a live table among people, while it is played. Their other tables are not on offer.
    playing_live text[] NOT NULL,
    is_waiting boolean NOT NULL,
    is_played_out boolean NOT NULL,
    ended_at bigint
);

-- Whether a table that is not live has ended was not kept. It is pruned like one that has.
INSERT INTO table_states
SELECT table_id, coalesce(seated_version, 0), coalesce(options, '{}'), coalesce(friendly, false),
       coalesce(seats - seated, 0), coalesce(invited, '{}'),
       CASE WHEN ended_at IS NULL THEN coalesce(players, '{}') ELSE '{}' END,
       coalesce(waiting, false), coalesce(played_out, false),
       CASE WHEN ended_at IS NOT NULL OR (players IS NULL AND NOT waiting) THEN 1000 * extract(epoch FROM now()) END
FROM hosted FULL JOIN live_tables USING (table_id) WHERE seats IS NOT NULL OR waiting IS NOT true;

CREATE INDEX table_states_waiting ON table_states (table_id) WHERE is_waiting;
CREATE INDEX table_states_by_player ON table_states USING gin (playing_live) WHERE ended_at IS NULL;
CREATE INDEX table_states_ended ON table_states (ended_at) WHERE ended_at IS NOT NULL;

DROP TABLE live_tables;
ALTER TABLE hosted RENAME TO table_requests;
ALTER TABLE table_requests
    DROP options, DROP friendly, DROP seats, DROP seated, DROP seated_version, DROP waiting, DROP played_out;
CREATE INDEX table_requests_by_host ON table_requests (host, created_at);
CREATE INDEX table_requests_by_age ON table_requests (created_at);
