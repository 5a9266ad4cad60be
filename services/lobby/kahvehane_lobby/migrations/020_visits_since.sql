ALTER TABLE visits ADD COLUMN since timestamptz NOT NULL DEFAULT now();
