from django.db import migrations

NOTE = """
CREATE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO assistant_staleday (workspace_id, at)
    SELECT DISTINCT coalesce(NEW.workspace_id, OLD.workspace_id), at
    FROM unnest(ARRAY[OLD.created_at, NEW.created_at]) AS at WHERE at IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER note_change AFTER INSERT OR DELETE OR UPDATE OF status, code, created_at ON autonomy_draft
    FOR EACH ROW EXECUTE FUNCTION note_change();
CREATE TRIGGER note_change AFTER INSERT OR DELETE OR UPDATE ON knowledge_asking
    FOR EACH ROW EXECUTE FUNCTION note_change();
CREATE TRIGGER note_change AFTER INSERT OR DELETE OR UPDATE ON ai_usage
    FOR EACH ROW EXECUTE FUNCTION note_change();

CREATE FUNCTION note_mail_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO assistant_staleday (workspace_id, at)
    SELECT coalesce(NEW.workspace_id, OLD.workspace_id), at
    FROM (
        SELECT unnest(ARRAY[OLD.received_at, NEW.received_at])
        UNION
        -- Which of a thread's answered mails is its first, and how long that waited, rests on the others.
        SELECT received_at FROM mail_message
        WHERE thread_id IN (OLD.thread_id, NEW.thread_id) AND starts_with(state, 'answered')
    ) AS changed (at)
    WHERE at IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER note_change AFTER INSERT OR DELETE OR UPDATE OF state, received_at, thread_id, reply_id
    ON mail_message FOR EACH ROW EXECUTE FUNCTION note_mail_change();

CREATE FUNCTION note_new_time_zone() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO assistant_staleday (workspace_id, at)
    SELECT NEW.id, generate_series(now() - interval '91 days', now() + interval '2 days', '12 hours');
    RETURN NULL;
END $$;
CREATE TRIGGER note_change AFTER UPDATE ON workspaces_workspace
    FOR EACH ROW WHEN (OLD.time_zone <> NEW.time_zone) EXECUTE FUNCTION note_new_time_zone();
"""
FORGET = "DROP FUNCTION note_change, note_mail_change, note_new_time_zone CASCADE"


class Migration(migrations.Migration):
    dependencies = [(app, "0001_initial") for app in ("assistant", "autonomy", "knowledge", "mail", "ai")]
    operations = [migrations.RunSQL(NOTE, FORGET)]
