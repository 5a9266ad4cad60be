-- One row. It is left out of backups: a restored site has other sequences, and so gets another id.
CREATE TABLE identity (
    is_the_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_the_only_row),
    id text NOT NULL,
    state text NOT NULL CHECK (state IN ('creating', 'restoring', 'ready')),
    -- A checkpoint puts the streams' ends here, and its number in the streams. So either shows an older copy
    -- of the other.
    checkpoint bigint NOT NULL DEFAULT 0,
    ends jsonb NOT NULL DEFAULT '{}'
);
