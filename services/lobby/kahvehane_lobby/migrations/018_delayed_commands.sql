-- For the kind 'delayed': how long the command waited for its answer.
ALTER TABLE socket_events ADD COLUMN delay_ms integer;
