"""The queue, the review page, and pasted texts."""

from django.urls import path

from indexer.views.review import (
    approvals,
    assignments,
    choosing,
    finishing,
    page,
    paste,
    queue,
    stale_drafts,
)

domain_patterns = [
    path("queue/", queue.queue, name="queue"),
    path("queue/start/", queue.start, name="start"),
    path("queue/score/", queue.score, name="score"),
    path("queue/approvals/", approvals.approvals, name="approvals"),
    path("queue/approvals/start/", approvals.start_approving, name="start_approving"),
    path("queue/assign/", assignments.assign, name="assign"),
    path("queue/send-back/", assignments.send_back, name="send_back"),
    path("queue/assignments/", assignments.assignments, name="assignments"),
    path("queue/assignments/sent-back/<int:pk>/take-out/", assignments.take_out, name="take_out"),
    path("queue/for/<int:pk>/", assignments.assigned, name="assigned"),
    path("queue/for/<int:pk>/release/", assignments.release, name="release"),
    path("queue/for/<int:pk>/release/<int:record>/", assignments.release_one, name="release_one"),
    path("queue/<int:pk>/", page.review, name="review"),
    path("queue/<int:pk>/skip/", finishing.skip, name="skip"),
    path("queue/<int:pk>/take-back/", approvals.take_back, name="take_back"),
    path("queue/<int:pk>/dismiss-answer/", queue.dismiss_answer, name="dismiss_answer"),
    path("autocomplete/", choosing.autocomplete, name="autocomplete"),
    path("relatives/", choosing.relatives, name="relatives"),
    path("drafts/<uuid:draft_id>/choose/", choosing.choose, name="choose"),
    path("drafts/<uuid:draft_id>/finish/", finishing.finish, name="finish"),
    path("drafts/<uuid:draft_id>/refer/", finishing.refer, name="refer"),
    path("drafts/<uuid:draft_id>/stale/", stale_drafts.compare, name="stale_draft"),
    path("drafts/<uuid:draft_id>/rebase/", stale_drafts.rebase, name="rebase"),
    path("drafts/<uuid:draft_id>/discard/", stale_drafts.discard, name="discard"),
    path("reviews/<int:pk>/undo/", finishing.undo, name="undo"),
    path("paste/", paste.paste, name="paste"),
    path("paste/preview/", paste.preview, name="paste_preview"),
    path("paste/keep/", paste.keep, name="paste_keep"),
]
