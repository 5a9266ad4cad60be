-- A row with no body is a review that waits, or is being made by whoever touched it last.
CREATE TABLE reviews (
    table_id text PRIMARY KEY,
    asked_at timestamptz NOT NULL DEFAULT now(),
    touched_at timestamptz,
    turns integer NOT NULL,
    done integer NOT NULL DEFAULT 0,
    body bytea
);

CREATE INDEX reviews_waiting ON reviews (asked_at) WHERE body IS NULL;
