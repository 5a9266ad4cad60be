-- The wall time of the commit that was last heard. It is pruned with the notices, which are no newer.
ALTER TABLE heard ADD at bigint NOT NULL DEFAULT 1000 * extract(epoch FROM now());
CREATE INDEX heard_by_age ON heard (at);
CREATE INDEX notices_by_age ON notices (at);
