from autonomy.models import Decision, Draft
from connect_site.workspaces.models import User


def withdraw_held(held: Draft, *, code: str, by: User | None = None) -> None:
    """Sets aside a held draft that something newer has overtaken. The caller holds the thread's lock."""
    Draft.objects.filter(pk=held.pk).update(status=Draft.Status.WITHDRAWN)
    Decision.log(held, Decision.Outcome.WITHDRAWN, code=code, by=by)
