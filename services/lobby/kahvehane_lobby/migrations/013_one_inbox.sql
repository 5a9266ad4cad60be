-- Notices on their way to the inbox. A row is written in the transaction that causes it.
CREATE TABLE notice_outbox (
    topic text PRIMARY KEY,
    version bigint NOT NULL,
    at bigint NOT NULL,
    notices jsonb NOT NULL
);

-- What moderators have told players goes to the inbox, which from now on knows what has been seen.
INSERT INTO notice_outbox
SELECT 'moderation/' || number, 0, at, jsonb_agg(jsonb_build_object(
    'player', act_notices.player, 'kind', 'moderation', 'subject', number::text, 'is_read', seen,
    'case', CASE WHEN coalesce(club, tournament, table_id) IS NULL THEN '' ELSE 'theirs' END
)) FROM act_notices JOIN acts ON number = act GROUP BY number;

INSERT INTO notice_outbox
SELECT 'report_handled/' || closed_by, 0, max(closed_at), jsonb_agg(jsonb_build_object(
    'player', reporter, 'kind', 'report_handled', 'subject', closed_by::text, 'is_read', seen,
    'others', ARRAY[accused]
)) FROM reports WHERE closed_by IS NOT NULL GROUP BY closed_by;

ALTER TABLE act_notices DROP seen;
ALTER TABLE reports DROP seen;
