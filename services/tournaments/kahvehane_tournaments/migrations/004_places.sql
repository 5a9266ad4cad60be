ALTER TABLE tournaments ADD started_at bigint;

-- The service makes the index again, with that time and with trophies that follow the places.
DELETE FROM entrants;
DELETE FROM tournaments;
UPDATE positions SET tournaments = 0;
