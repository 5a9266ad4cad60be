-- Trophies follow the places, and a start is the real one. The service makes the index again.
DELETE FROM entrants;
DELETE FROM tournaments;
UPDATE positions SET tournaments = 0;
