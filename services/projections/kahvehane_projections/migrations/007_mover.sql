-- The seat to move, while a table's last turn began in a delta, which names no player.
ALTER TABLE tables ADD mover integer;
