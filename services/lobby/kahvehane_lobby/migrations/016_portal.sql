-- A revoked token stays, so that whoever sends it can be told why it is refused.
CREATE TABLE operators_tokens (
    token_hash bytea PRIMARY KEY,
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE UNIQUE INDEX operators_tokens_by_name ON operators_tokens (name) WHERE revoked_at IS NULL;

-- How far the feed has been delivered. The row is made when a webhook is first set.
CREATE TABLE webhook (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    is_set boolean NOT NULL DEFAULT true,
    delivered bigint NOT NULL DEFAULT 0,
    -- Nobody posts before this time: either `sender` is posting, or the next try has to wait.
    due timestamptz NOT NULL DEFAULT now(),
    sender text,
    failures integer NOT NULL DEFAULT 0,
    failing_since timestamptz,
    cause text
);
