-- A review of the first release lacks its shares. It is added up again when it is next asked for.
ALTER TABLE reviews ADD has_shares boolean NOT NULL DEFAULT false;
