from django.contrib import admin

from connect_site.ai.metering import spent_this_month
from connect_site.ai.models import ChatModel, Usage
from connect_site.workspaces.owned_admin import LogAdmin, SettingsAdmin


@admin.register(ChatModel)
class ChatModelAdmin(SettingsAdmin):
    about = "A chat model words replies more freely, and in any language. Its drafts pass the same gates."
    fields = ["name", "url", "key", "input_price", "output_price", "monthly_budget", "spent"]
    readonly_fields = ["spent"]

    @admin.display(description="Spent this month")
    def spent(self, terms: ChatModel) -> str:
        return f"{spent_this_month(terms.workspace):.2f}"


@admin.register(Usage)
class UsageAdmin(LogAdmin):
    about = "Every call to a chat model. Costs follow the prices that are set under Chat model."
    list_display = [
        "created_at",
        "purpose",
        "model",
        "input_tokens",
        "output_tokens",
        "cost",
        "milliseconds",
        "error",
    ]
    date_hierarchy = "created_at"
