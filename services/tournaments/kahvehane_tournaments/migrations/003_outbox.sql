-- Notices on their way to the inbox. A row is written in the transaction that causes it.
CREATE TABLE notice_outbox (
    topic text PRIMARY KEY,
    version bigint NOT NULL,
    at bigint NOT NULL,
    notices jsonb NOT NULL
);
