from django.urls import path

from autonomy.inbox import actions, views

urlpatterns = [
    path("", views.inbox, name="inbox"),
    path("<uuid:pk>/", views.thread, name="thread"),
    *(
        path(f"<uuid:pk>/{action}/", actions.act, {"action": action}, name=f"thread-{action}")
        for action in ("write", "redraft", "dismiss")
    ),
    path("drafts/<uuid:pk>/", actions.submit, name="draft"),
    path("messages/<uuid:pk>/restore/", actions.restore, name="restore"),
    path("messages/<uuid:pk>/original/", views.original, name="original"),
    path("attachments/<uuid:pk>/", views.attachment, name="attachment"),
]
