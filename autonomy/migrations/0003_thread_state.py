from django.db import migrations

SUMMARISE = """
CREATE FUNCTION summarise_thread() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mail_thread SET state = top.state, code = top.code, reason = top.reason, since = top.at
    FROM (
        SELECT state, code, reason, at
        FROM (
            -- Our own mail needs something only while it has a code, and otherwise speaks last.
            SELECT state, code, reason, received_at AS at, created_at, ours, aside,
                NOT ours OR code <> '' AS live
            FROM mail_message WHERE thread_id = NEW.thread_id
            UNION ALL
            SELECT CASE status WHEN 'released' THEN 'waiting' WHEN 'held' THEN 'held' ELSE 'discarded' END,
                CASE status WHEN 'held' THEN code ELSE '' END, CASE status WHEN 'held' THEN reason ELSE '' END,
                created_at, created_at, true, false, true
            FROM autonomy_draft
            WHERE thread_id = NEW.thread_id AND status IN ('held', 'released', 'discarded')
                AND purpose IN ('reply', 'follow_up')
        ) AS candidates,
        array_position(
            ARRAY['uncertain', 'failed', 'blocked', 'held', 'waiting'], CASE WHEN live THEN state::text END
        ) AS pressing
        -- The oldest thing that still needs something, or else the customer's newest mail. A failed forward
        -- waits its turn behind the customer.
        ORDER BY pressing + 10 * aside::int, ours, CASE WHEN pressing IS NOT NULL THEN at END,
            at DESC, created_at DESC
        LIMIT 1
    ) AS top
    WHERE id = NEW.thread_id;
    RETURN NULL;
END $$;
CREATE TRIGGER summarise AFTER INSERT OR UPDATE OF state, code, reason, thread_id ON mail_message
    FOR EACH ROW WHEN (NEW.thread_id IS NOT NULL) EXECUTE FUNCTION summarise_thread();
CREATE TRIGGER summarise AFTER INSERT OR UPDATE OF status, code, reason, thread_id ON autonomy_draft
    FOR EACH ROW EXECUTE FUNCTION summarise_thread();
"""


class Migration(migrations.Migration):
    dependencies = [("autonomy", "0002_append_only_decisions")]
    operations = [migrations.RunSQL(SUMMARISE, "DROP FUNCTION summarise_thread CASCADE")]
