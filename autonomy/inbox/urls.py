from django.urls import path

from autonomy.inbox import actions, downloads, live, originals, views
from autonomy.inbox.forms import ACTIONS

urlpatterns = [
    path("", views.inbox, name="inbox"),
    path("live/", live.refresh, name="inbox-live"),
    path("bulk/", actions.bulk, name="inbox-bulk"),
    path("new/", views.new_mail, name="new-mail"),
    path("<uuid:pk>/", views.thread, name="thread"),
    path("<uuid:pk>/live/", live.refresh, name="thread-live"),
    path("<uuid:pk>/answer/", actions.answer_gap, name="thread-answer"),
    *(
        path(f"<uuid:pk>/{name}/", actions.act, {"name": name}, name=f"thread-{name}")
        for name in ACTIONS
        if name != "answer"
    ),
    path("drafts/<uuid:pk>/save/", actions.save, name="draft-save"),
    path("drafts/<uuid:pk>/files/", actions.files, name="draft-files"),
    path("drafts/<uuid:pk>/send/", actions.send, name="draft-send"),
    path("drafts/<uuid:pk>/undo/", actions.undo, name="draft-undo"),
    path("drafts/<uuid:pk>/discard/", actions.discard, name="draft-discard"),
    path("messages/<uuid:pk>/restore/", actions.restore, name="restore"),
    path("messages/<uuid:pk>/original/", originals.original, name="original"),
    path("messages/<uuid:pk>/original/frame/", originals.frame, name="original-frame"),
    path("messages/<uuid:pk>/original/file/", downloads.original, name="original-file"),
    path("attachments/<uuid:pk>/", downloads.attachment, name="attachment"),
    path("attachments/<uuid:pk>/picture/", downloads.picture, name="attachment-picture"),
]
