-- The name that the player knew, since a private club's later names are not theirs to see.
ALTER TABLE club_expulsions ADD COLUMN club_name text;
UPDATE club_expulsions SET club_name = name FROM clubs WHERE id = club;
