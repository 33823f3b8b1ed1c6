from typing import Annotated, Any

from django.db.models import QuerySet
from pydantic import Field, StrictBool, StrictInt

from autonomy.models import Policy
from autonomy.trust import standings
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, In, Out
from connect_site.workspaces.models import Role, Workspace
from connect_site.workspaces.scoping import MemberRequest

router = Resource("Policy", Role.MANAGER)


class PolicyOut(Out):
    auto_send_email: bool
    auto_send_form: bool = Field(description="Also for messages that are posted through the API.")
    threshold: int = Field(description="In per cent, as `error_budget` and `spot_checks` are.")
    error_budget: int | None
    spot_checks: int
    sensitive_topics: list[str] = Field(validation_alias="topics")
    automatic_line: str
    acknowledge: bool
    acknowledgement: str

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Policy]:
        return Policy.within(workspace)


class PolicyChanges(In):
    auto_send_email: StrictBool = UNSET
    auto_send_form: StrictBool = UNSET
    threshold: StrictInt = Field(UNSET, ge=0, le=100)
    error_budget: Annotated[StrictInt, Field(ge=1, le=25)] | None = UNSET
    spot_checks: StrictInt = Field(UNSET, ge=2, le=50)
    sensitive_topics: list[Annotated[str, Field(max_length=200)]] = Field(UNSET, max_length=500)
    automatic_line: str = Field(UNSET, min_length=1, max_length=500)
    acknowledge: StrictBool = UNSET
    acknowledgement: str = Field(UNSET, min_length=1, max_length=2000)

    def given(self) -> dict[str, Any]:
        lines = (
            {} if self.sensitive_topics is None else {"sensitive_topics": "\n".join(self.sensitive_topics)}
        )
        return super().given() | lines


@router.get("/policy", response=PolicyOut)
def read_policy(request: MemberRequest) -> Policy:
    return Policy.of(request.workspace)


@router.patch("/policy", response=PolicyOut)
def change_policy(request: MemberRequest, changes: PolicyChanges) -> Policy:
    policy = changes.saved_on(Policy.of(request.workspace))
    policy.refresh_from_db()  # With whatever somebody else changed meanwhile.
    standings.follow(policy)
    return policy
