-- Skeletons now follow Unicode's whole list of look-alikes, in which "rn" is an "m".
-- As it starts, the lobby fills in those that are empty, and turns each former name into its skeleton.
UPDATE players SET skeleton = NULL
WHERE skeleton LIKE '%rn%' OR (skeleton IS NOT NULL AND name !~ '^[a-zA-Z0-9 çğıöşüâîûÇĞİÖŞÜÂÎÛ]*$');

UPDATE players SET former_skeletons = ARRAY(
    SELECT old_name FROM acts WHERE player = players.id AND old_name IS NOT NULL ORDER BY number
) WHERE former_skeletons <> '{}';
CREATE INDEX players_with_former_names ON players (id) WHERE former_skeletons <> '{}';
