-- Tables whose file is lost, and which the operator has given up on. No file can give this list again.
CREATE TABLE forgotten (
    table_id text PRIMARY KEY
);

-- An earlier release could archive a table a second time, with another ending. Its files are checked once.
ALTER TABLE files ADD is_checked boolean NOT NULL DEFAULT false;
