-- Which key made the hash, since hashes under different keys cannot be compared. Earlier rows do not say.
ALTER TABLE addresses ADD COLUMN key_fingerprint text;
