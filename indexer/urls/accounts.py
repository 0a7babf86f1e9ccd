"""Signing in, users and members."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from indexer.views.accounts import account, members, users

site_patterns = [
    path("login/", account.sign_in, name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("join/", account.join, name="join"),
    path("account/", account.account, name="account"),
    path("account/tokens/", account.create_token, name="create_token"),
    path("account/tokens/new/", account.new_token, name="new_token"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("users/", users.users, name="users"),
    path("users/<int:pk>/", users.user, name="user"),
    path("users/<int:pk>/link/", users.new_link, name="new_link"),
    path("users/<int:pk>/reset/", users.reset_password, name="reset_password"),
    path("users/<int:pk>/admin/", users.set_admin, name="set_admin"),
    path("users/<int:pk>/remove/", users.remove_user, name="remove_user"),
]

domain_patterns = [
    path("members/", members.members, name="members"),
    path("members/<int:pk>/remove/", members.remove_member, name="remove_member"),
]
