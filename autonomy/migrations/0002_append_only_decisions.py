from django.db import migrations

REFUSE = """
CREATE FUNCTION refuse_changes_to_decisions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The decision log is append-only' USING ERRCODE = 'integrity_constraint_violation';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON autonomy_decision
    FOR EACH ROW EXECUTE FUNCTION refuse_changes_to_decisions();
"""


class Migration(migrations.Migration):
    dependencies = [("autonomy", "0001_initial")]
    operations = [migrations.RunSQL(REFUSE, "DROP FUNCTION refuse_changes_to_decisions CASCADE")]
