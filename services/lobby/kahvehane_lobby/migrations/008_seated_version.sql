-- The version of the table that `seated` is as of, since a player who stands up lowers the count.
ALTER TABLE hosted ADD seated_version integer NOT NULL DEFAULT 0;
