CREATE OR REPLACE VIEW reporting.notifications AS
SELECT id AS notification_id, channel, run_id, created_at, state, attempts, last_error FROM control.notifications;

COMMENT ON VIEW reporting.notifications IS 'Each message to a channel.';
COMMENT ON COLUMN reporting.notifications.notification_id IS 'The header webhook-id of every attempt.';
COMMENT ON COLUMN reporting.notifications.channel IS 'The channel''s name.';
COMMENT ON COLUMN reporting.notifications.run_id IS 'The run. NULL for a scheduled run that could not be started.';
COMMENT ON COLUMN reporting.notifications.created_at IS 'When it was queued.';
COMMENT ON COLUMN reporting.notifications.state IS 'pending, delivered or abandoned.';
COMMENT ON COLUMN reporting.notifications.attempts IS 'How often it has been sent.';
COMMENT ON COLUMN reporting.notifications.last_error IS 'Why the latest attempt failed. NULL if it did not.';

GRANT SELECT ON reporting.notifications TO pgtrial_reader;
