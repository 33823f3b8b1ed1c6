"""The API's root, which only names the routers."""

from ninja import Swagger

from connect_site.rest.root import Root
from connect_site.workspaces.callers import member, operator

RESOURCES = (
    "connect_site.rest.workspace",
    "mail.api.mailboxes",
    "mail.api.messages",
    "autonomy.api.threads",
    "autonomy.api.notes",
    "autonomy.api.drafts",
    "autonomy.api.follow_ups",
    "mail.api.contacts",
    "mail.api.calls",
    "knowledge.api.sources",
    "assistant.learning.api",
    "knowledge.api.facts",
    "knowledge.api.gaps",
    "memory.api",
    "autonomy.api.policy",
    "autonomy.api.decisions",
    "connect_site.ai.api",
)

api = Root(
    title="Connect",
    version="1",
    description="A manager makes a key under **API keys**. Send it as `Authorization: Bearer KEY`, or press "
    "Authorize to try the routes here. They act on real mail. Lists are newest first: pass a page's "
    "`next_cursor` as `cursor` until it is null.",
    urls_namespace="api",
    docs=Swagger({"validatorUrl": None, "defaultModelsExpandDepth": 0}),  # The validator is on the internet.
)
for _module in RESOURCES:
    api.add_router("", f"{_module}.router")
api.add_router("forms", "mail.webforms.api.router")
api.add_router("assistant", "assistant.chat.api.router", auth=member, url_name_prefix="member")
api.add_router(
    "operator/{slug:workspace}/assistant",
    "assistant.chat.api.router",
    auth=operator,
    url_name_prefix="operator",
)
