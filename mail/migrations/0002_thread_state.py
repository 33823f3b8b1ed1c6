from django.db import migrations

SUMMARISE = """
CREATE FUNCTION summarise_thread() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mail_thread SET state = m.state, code = m.code, reason = m.reason, since = m.received_at
    FROM (
        SELECT state, code, reason, received_at
        FROM mail_message, array_position(
            ARRAY['uncertain', 'failed', 'blocked', 'held', 'waiting'], state::text
        ) AS pressing
        WHERE thread_id = NEW.thread_id
        -- Our own mail speaks for a thread only when no customer's does. Then the oldest message that
        -- still needs something does, or else the newest.
        ORDER BY ours, CASE WHEN NOT ours THEN pressing END,
            CASE WHEN NOT ours AND pressing IS NOT NULL THEN received_at END,
            received_at DESC, created_at DESC
        LIMIT 1
    ) AS m
    WHERE id = NEW.thread_id;
    RETURN NULL;
END $$;
CREATE TRIGGER summarise AFTER INSERT OR UPDATE OF state, code, reason, thread_id ON mail_message
    FOR EACH ROW WHEN (NEW.thread_id IS NOT NULL) EXECUTE FUNCTION summarise_thread();
"""


class Migration(migrations.Migration):
    dependencies = [("mail", "0001_initial")]
    operations = [migrations.RunSQL(SUMMARISE, "DROP FUNCTION summarise_thread CASCADE")]
