"""The indexer's pages."""

from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from indexer.views import choosing, finishing, paste, queue, records, review

_DOMAIN = "d/<slug:slug>/"
_DRAFT = _DOMAIN + "drafts/<uuid:draft_id>/"

urlpatterns = [
    path("", queue.home, name="home"),
    path("language/", login_not_required(set_language), name="set_language"),
    path(_DOMAIN + "queue/", queue.queue, name="queue"),
    path(_DOMAIN + "queue/start/", queue.start, name="start"),
    path(_DOMAIN + "queue/score/", queue.score, name="score"),
    path(_DOMAIN + "queue/<int:pk>/", review.review, name="review"),
    path(_DOMAIN + "queue/<int:pk>/skip/", finishing.skip, name="skip"),
    path(_DOMAIN + "autocomplete/", choosing.autocomplete, name="autocomplete"),
    path(_DRAFT + "choose/", choosing.choose, name="choose"),
    path(_DRAFT + "finish/", finishing.finish, name="finish"),
    path(_DRAFT + "conflict/", finishing.conflict, name="conflict"),
    path(_DRAFT + "rebase/", finishing.rebase, name="rebase"),
    path(_DRAFT + "discard/", finishing.discard, name="discard"),
    path(_DOMAIN + "reviews/<int:pk>/undo/", finishing.undo, name="undo"),
    path(_DOMAIN + "records/", records.records, name="records"),
    path(_DOMAIN + "records/<int:pk>/", records.record, name="record"),
    path(_DOMAIN + "paste/", paste.paste, name="paste"),
    path(_DOMAIN + "paste/preview/", paste.preview, name="paste_preview"),
    path(_DOMAIN + "paste/keep/", paste.keep, name="paste_keep"),
]
