CREATE INDEX match_errors_by_age ON match_errors (ended_at);
