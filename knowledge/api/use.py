"""Where a Source may be used, whether it is typed or uploaded."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from pydantic import Field

from connect_site.rest.shapes import UNSET, Day, In
from connect_site.workspaces.models import Role
from connect_site.workspaces.scoping import MemberRequest, has_role
from knowledge.models.sources import Use
from mail.models import Mailbox


class UseChanges(In):
    internal: bool = Field(UNSET, description="For staff only. It never reaches a customer.")
    prices_may_be_quoted: bool = Field(UNSET, description="Only a manager key can change this.")
    mailbox_ids: list[UUID] = Field(UNSET, max_length=200, description="Empty for every mailbox.")
    ends_on: Day | None = Field(UNSET, description="The last day on which it is used.")

    def use(self, request: MemberRequest, before: Use) -> dict[str, Any]:
        """What was given, as the doors in `knowledge` take it."""
        use = {name: value for name, value in self.given().items() if name in Use.USE}
        quoted = use.get("prices_may_be_quoted", before.prices_may_be_quoted)
        if quoted != before.prices_may_be_quoted and not has_role(request, Role.MANAGER):
            raise PermissionDenied("Only a key with the manager role can say whether prices may be quoted.")
        if self.mailbox_ids is not None:
            known = {*Mailbox.within(request.workspace).values_list("pk", flat=True), *before.mailboxes}
            if not known.issuperset(self.mailbox_ids):
                raise ValidationError({"mailbox_ids": "This workspace has no such mailbox."})
            use["mailboxes"] = list(dict.fromkeys(self.mailbox_ids))
        return use
