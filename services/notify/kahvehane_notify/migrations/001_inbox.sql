-- The latest version of each table that the inbox reflects. An older commit, or the same again, is ignored.
CREATE TABLE heard (
    table_id text PRIMARY KEY,
    version integer NOT NULL
);

CREATE TABLE notices (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    table_id text NOT NULL,
    player text NOT NULL,
    kind text NOT NULL,
    turn integer NOT NULL,
    others text[] NOT NULL,
    verdict text,
    at bigint NOT NULL,
    read boolean NOT NULL DEFAULT false,
    UNIQUE (table_id, player, kind, turn)
);

CREATE INDEX notices_by_player ON notices (player, at);

CREATE TABLE unwanted (
    player text NOT NULL,
    kind text NOT NULL,
    PRIMARY KEY (player, kind)
);

CREATE TABLE subscriptions (
    endpoint text PRIMARY KEY,
    player text NOT NULL,
    p256dh text NOT NULL,
    auth text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX subscriptions_by_player ON subscriptions (player);

-- Written with its notice, and gone with it: nobody is told of a turn that they have already played.
CREATE TABLE outbox (
    notice bigint NOT NULL REFERENCES notices ON DELETE CASCADE,
    endpoint text NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    due timestamptz NOT NULL,
    tries integer NOT NULL DEFAULT 0,
    PRIMARY KEY (notice, endpoint)
);

CREATE INDEX outbox_by_due ON outbox (due);
CREATE INDEX outbox_by_endpoint ON outbox (endpoint);

CREATE TABLE vapid_key (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    pem bytea NOT NULL
);
