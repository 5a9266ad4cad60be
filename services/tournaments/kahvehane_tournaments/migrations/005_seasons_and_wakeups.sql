-- A place is set once the tournament has finished, for those who earned one.
ALTER TABLE entrants ADD place integer;
CREATE INDEX tournaments_by_club ON tournaments (club) WHERE club IS NOT NULL;

-- Up to here in the stream, every tournament has been seen to, and has its wake-up at the clock service.
CREATE TABLE director_position (sequence bigint NOT NULL);
INSERT INTO director_position VALUES (0);

DELETE FROM entrants;
DELETE FROM tournaments;
UPDATE positions SET tournaments = 0;
