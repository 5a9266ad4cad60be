ALTER TABLE tables ADD room text;
CREATE INDEX tables_by_room ON tables (room) WHERE room IS NOT NULL;
