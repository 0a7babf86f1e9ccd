"""Accounts, members, jobs and health."""

from django.contrib.auth.views import LogoutView
from django.urls import path, re_path

from indexer.views import accounts, health, jobs, members, users

urlpatterns = [
    re_path(r"^health/?$", health.health, name="health"),
    path("login/", accounts.sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("join/", accounts.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", accounts.create_token, name="create_token"),
    path("account/tokens/<int:pk>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("users/", users.users, name="users"),
    path("users/<int:pk>/", users.user, name="user"),
    path("users/<int:pk>/reset/", users.reset_password, name="reset_password"),
    path("users/<int:pk>/admin/", users.set_admin, name="set_admin"),
    path("users/<int:pk>/remove/", users.remove_user, name="remove_user"),
    path("d/<slug:slug>/members/", members.members, name="members"),
    path("d/<slug:slug>/members/<int:pk>/remove/", members.remove_member, name="remove_member"),
    path("d/<slug:slug>/jobs/", jobs.jobs, name="jobs"),
    path("d/<slug:slug>/jobs/<int:pk>/", jobs.job, name="job"),
    path("d/<slug:slug>/jobs/<int:pk>/progress/", jobs.job_progress, name="job_progress"),
    path("d/<slug:slug>/jobs/<int:pk>/cancel/", jobs.cancel, name="cancel_job"),
    path("d/<slug:slug>/jobs/<int:pk>/files/<int:file_pk>/", jobs.job_file, name="job_file"),
]
