ALTER TABLE results ADD annulled_at bigint;

-- For a rating's graph: the step that an annulled match made, and the step that took it back.
CREATE TABLE annulled_steps (
    player text NOT NULL,
    sequence bigint NOT NULL,
    game text NOT NULL,
    at bigint NOT NULL,
    rating integer NOT NULL,
    change integer NOT NULL,
    is_correction boolean NOT NULL,
    PRIMARY KEY (player, sequence)
);

-- A ledger that has an annulment is folded again.
DO $$ BEGIN
    IF EXISTS (SELECT FROM results WHERE why = 'annulled') THEN
        TRUNCATE results, shares, standings, rivalries, weeks;
        UPDATE position SET sequence = 0;
    END IF;
END $$;
