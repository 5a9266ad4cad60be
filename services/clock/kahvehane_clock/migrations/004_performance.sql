-- A minute is counted from 1970. Each start of a gateway has rows of its own, so a report can be repeated.
CREATE TABLE gateway_minutes (
    minute bigint NOT NULL,
    gateway text NOT NULL,
    players integer,
    moves integer NOT NULL,
    total_ms double precision NOT NULL,
    slowest_ms double precision NOT NULL,
    slow_moves integer NOT NULL,
    PRIMARY KEY (minute, gateway)
);

-- The consumer that was furthest behind.
CREATE TABLE lag_minutes (
    minute bigint PRIMARY KEY,
    commits bigint NOT NULL,
    consumer text NOT NULL
);

-- In milliseconds since 1970. No two overlap.
CREATE TABLE outages (
    since bigint NOT NULL,
    until bigint PRIMARY KEY,
    games text[] NOT NULL
);

-- How long each clock had stood still in all, when `outages` was last brought up to date.
CREATE TABLE stopped_time (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    by_clock jsonb NOT NULL
);
