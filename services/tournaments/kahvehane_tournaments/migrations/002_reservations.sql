-- A tournament that is being made counts towards its organiser's limit before the index has it.
CREATE TABLE reservations (
    tournament text PRIMARY KEY,
    organiser text NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);

-- Names move to the lobby, which is told of each tournament as the index reads it again.
UPDATE tournaments SET terms = jsonb_set(terms, '{name}', '""');
UPDATE positions SET tournaments = 0;
