from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query, Schema
from pydantic import Field, PlainSerializer

from connect_site.ai.metering import spent_this_month
from connect_site.ai.models import ChatModel, Usage
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import Out
from connect_site.workspaces.models import Role, Workspace
from connect_site.workspaces.scoping import MemberRequest

router = Resource("Usage", Role.MANAGER)

# As text, since a float would round it. Decimal's own would write nought as 0E-8.
Money = Annotated[Decimal, PlainSerializer(lambda amount: f"{amount:f}", return_type=str)]


class UsageOut(Schema):
    spent_this_month: Money = Field(description="A decimal, in the currency of the chat model's prices.")
    monthly_budget: Money


class ModelCallOut(Out):
    id: UUID
    purpose: str
    model: str
    input_tokens: int
    output_tokens: int
    estimated: bool = Field(description="The server gave no token counts.")
    cost: Money
    milliseconds: int
    error: str
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Usage]:
        return Usage.within(workspace)


@router.get("/usage", response=UsageOut)
def read_usage(request: MemberRequest) -> Any:
    budget = ChatModel.of(request.workspace).monthly_budget
    return {"spent_this_month": spent_this_month(request.workspace), "monthly_budget": budget}


@router.get("/usage/model-calls", response=page_of(ModelCallOut))
def list_model_calls(request: MemberRequest, query: Query[Paging]) -> Any:
    return query.page(ModelCallOut.rows(request.workspace))
