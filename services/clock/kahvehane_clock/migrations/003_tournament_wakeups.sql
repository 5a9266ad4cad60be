-- The tournaments service sets these. It sets them again whenever its index is rebuilt.
CREATE TABLE tournament_wakeups (
    tournament text PRIMARY KEY,
    version integer NOT NULL,
    due bigint,
    clock text,          -- whose play time `due` is in; without one, it is wall time
    set_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX tournament_wakeups_by_due ON tournament_wakeups (clock, due) WHERE due IS NOT NULL;
