-- A topic is what its notices are kept in step with: a table, a tournament, or a row of the lobby.
ALTER TABLE heard RENAME TO topics;
ALTER TABLE topics RENAME table_id TO topic;
ALTER TABLE topics ALTER version TYPE bigint;

ALTER TABLE notices RENAME table_id TO topic;
ALTER TABLE notices ADD subject text, ADD "case" text NOT NULL DEFAULT '', ADD partner text;
UPDATE notices SET subject = topic, "case" = CASE
    WHEN kind <> 'ended' THEN ''
    WHEN others = '{}' AND verdict = 'unplayed' THEN 'alone'
    WHEN reason = 'declined' THEN 'declined'
    ELSE verdict END;
ALTER TABLE notices ALTER subject SET NOT NULL;

ALTER TABLE outbox RENAME TO pushes;
