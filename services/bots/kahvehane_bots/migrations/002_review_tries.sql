-- Counted as each try begins, so that a review which kills its process is counted too.
ALTER TABLE reviews ADD tries integer NOT NULL DEFAULT 0;
