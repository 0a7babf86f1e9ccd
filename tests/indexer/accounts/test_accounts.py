import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client

from indexer.models import Claim, Decision, Invitation, Review, Role, Token
from indexer.services.accounts import invitations
from indexer.services.accounts.access import role_in, set_role
from indexer.services.accounts.tokens import create_token, user_for_token
from indexer.services.review.claims import claim
from keyco.errors import KeycoError
from tests.indexer.factories import make_domain, make_keyphrase, make_record

pytestmark = pytest.mark.django_db

PASSWORD = "amphora and oil lamp"


def secret_on(response):
    return re.search(r'id="secret">([^<]+)<', response.client.get(response.url).text)[1]


def join(link, username="ada", password=PASSWORD):
    names = ("password1", "password2", "new_password1", "new_password2")
    client = Client()
    return client, client.post(link, {"username": username, **dict.fromkeys(names, password)})


def sign_in(username, password, address="127.0.0.1"):
    form = {"username": username, "password": password}
    return Client(REMOTE_ADDR=address).post("/login/", form).status_code


def test_the_first_link_creates_an_admin_and_signs_them_in():
    client, _ = join(invitations.first_admin_link("http://testserver"))
    assert client.get("/users/").status_code == 200
    assert invitations.first_admin_link("http://testserver") is None


def test_no_first_admin_link_works_once_there_is_an_account():
    link = invitations.first_admin_link("http://testserver")
    User.objects.create_user("made-by-command")
    assert join(link)[1].status_code == 404
    assert User.objects.count() == 1


def test_of_two_first_links_opened_together_only_one_makes_an_admin():
    links = [invitations.first_admin_link("") for _ in range(2)]
    first, second = (invitations.open_invitation(link.split("=")[1]) for link in links)
    invitations.accept_invitation(first, User(username="first"))
    with pytest.raises(KeycoError):
        invitations.accept_invitation(second, User(username="second"))


@pytest.mark.parametrize("query", ["", "?code=", "?code=guess"])
def test_nobody_becomes_the_first_admin_without_the_code(query):
    invitations.first_admin_link("")
    assert join(f"/join/{query}")[1].status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_is_refused_and_the_link_still_works():
    link = invitations.first_admin_link("")
    assert join(link, password="password")[1].status_code == 200
    assert join(link)[1].status_code == 302


def test_an_invitation_works_once_and_gives_the_chosen_role(admin_client, domain):
    form = {"username": "ada", "domain": domain.pk, "role": "indexer"}
    link = secret_on(admin_client.post("/users/", form))
    assert link.split("=")[1] not in str(Invitation.objects.values().get())
    assert join(link)[1].status_code == 302
    assert join(link, password="another long password")[1].status_code == 404
    assert sign_in("ada", PASSWORD) == 302
    assert role_in(User.objects.get(username="ada"), domain) == Role.INDEXER


def test_an_invitation_expires_after_a_week():
    link = invitations.invite(User(username="ada"), "")
    Invitation.objects.update(expires_at=F("expires_at") - timedelta(days=7))
    assert join(link)[1].status_code == 404


def test_inviting_a_known_name_in_any_case_leaves_that_user_alone(admin_client, manager):
    response = admin_client.post("/users/", {"username": "MANAGER", "role": "indexer"})
    assert "already a user" in response.text
    assert sign_in("manager", "the manager's password") == 302


def test_links_use_the_public_url(settings):
    settings.PUBLIC_URL = "https://keyco.example.org"
    link = invitations.invite(User(username="ada"), "http://127.0.0.1:8000")
    assert link.startswith("https://keyco.example.org/join/?code=")


def test_a_reset_ends_sessions_the_old_password_and_earlier_links(admin_client, manager):
    session = Client()
    session.force_login(manager)
    old, new = (secret_on(admin_client.post(f"/users/{manager.pk}/reset/")) for _ in range(2))
    assert session.get("/account/").status_code == 302
    assert sign_in("manager", "the manager's password") == 200
    assert join(old)[1].status_code == 404
    assert join(new)[1].status_code == 302
    assert sign_in("manager", PASSWORD) == 302


def test_a_reset_revokes_the_tokens_that_a_thief_may_have_made(admin_client, manager):
    token = create_token(manager)
    admin_client.post(f"/users/{manager.pk}/reset/")
    assert user_for_token(token) is None


def test_removing_a_user_keeps_their_reviews_and_ends_their_tokens(admin_client, manager, domain):
    Review.objects.create(record=make_record(domain), user=manager, username="manager")
    token = create_token(manager)
    admin_client.post(f"/users/{manager.pk}/remove/")
    assert list(Review.objects.values_list("user", "username")) == [(None, "manager")]
    assert user_for_token(token) is None


@pytest.mark.parametrize("action", ["remove", "admin", "reset"])
def test_admins_cannot_shut_themselves_out(admin_client, admin_user, action):
    assert admin_client.post(f"/users/{admin_user.pk}/{action}/").status_code == 404
    assert admin_client.get("/users/").status_code == 200


def test_admin_rights_can_be_given_and_withdrawn(admin_client, manager):
    client = Client()
    client.force_login(manager)
    for answer, status in [("yes", 200), ("no", 403)]:
        admin_client.post(f"/users/{manager.pk}/admin/", {"admin": answer})
        assert client.get("/users/").status_code == status


def test_a_manager_adds_promotes_and_removes_a_member(client, manager, domain):
    ada = User.objects.create_user("ada")
    client.force_login(manager)
    for role in (Role.INDEXER, Role.MANAGER):
        client.post(f"/d/{domain.slug}/members/", {"user": " ADA", "role": role})
        assert role_in(ada, domain) == role
    client.post(f"/d/{domain.slug}/members/{ada.memberships.get().pk}/remove/")
    assert role_in(ada, domain) is None


def test_only_an_admin_is_offered_the_users_of_other_domains(as_manager, admin_client):
    set_role(User.objects.create_user("zenobia"), make_domain("other"), Role.INDEXER)
    assert "zenobia" not in as_manager.get("/d/d/members/").text
    assert "zenobia" in admin_client.get("/d/d/members/").text
    refused = as_manager.post("/d/d/members/", {"user": "zen", "role": "indexer"}).text
    assert "No user has this name" in refused
    assert "zenobia" not in refused


def test_managers_can_neither_remove_nor_demote_themselves(as_manager, manager, domain):
    removal = f"/d/d/members/{manager.memberships.get().pk}/remove/"
    assert removal not in as_manager.get("/d/d/members/").text
    for address in (removal, "/d/d/members/"):
        page = as_manager.post(address, {"user": "manager", "role": "indexer"}, follow=True)
        assert "Only another manager" in page.text
        assert role_in(manager, domain) == Role.MANAGER


def test_a_removed_member_loses_the_claim_and_is_told_why(as_manager, anne, domain):
    record, elsewhere = make_record(domain), make_record(make_domain("other"))
    set_role(anne.user, elsewhere.domain, Role.INDEXER)
    claim(elsewhere.pk, anne.user)
    anne.post("start")
    assert record.claim.user == anne.user

    as_manager.post(f"/d/d/members/{domain.memberships.get(user=anne.user).pk}/remove/")

    assert Claim.objects.get().record == elsewhere
    click = anne.client.post(anne.url("choose", anne.draft.pk), headers={"HX-Request": "true"})
    assert "no longer a member" in anne.client.get(click["HX-Redirect"]).text


def test_a_former_admin_loses_the_claims_in_domains_that_are_not_theirs(admin_client, domain):
    ada = User.objects.create_superuser("ada")
    claim(make_record(domain).pk, ada)
    admin_client.post(f"/users/{ada.pk}/admin/", {"admin": "no"})
    assert not Claim.objects.exists()


def test_the_name_on_a_removed_users_work_is_not_given_out_again(admin_client, domain):
    Review.objects.create(record=make_record(domain), username="ada")
    make_keyphrase(domain, "Vase")
    Decision.objects.update(username="bea", withdrawn_by="cleo")
    for name in ("Ada", "bea", "cleo"):
        assert "removed user" in admin_client.post("/users/", {"username": name}).text
        with pytest.raises(CommandError, match="removed user"):
            call_command("createsuperuser", interactive=False, username=name, email="")


def test_the_name_of_a_removed_user_who_did_nothing_is_free(admin_client, manager):
    admin_client.post(f"/users/{manager.pk}/remove/")
    assert secret_on(admin_client.post("/users/", {"username": "manager", "role": "indexer"}))


def test_reloading_a_links_page_leaves_the_link_valid(admin_client, manager):
    response = admin_client.post(f"/users/{manager.pk}/reset/")
    link = secret_on(response)
    again = admin_client.get(response.url, follow=True).text
    assert "shown only once" in again
    assert link not in again
    assert join(link)[1].status_code == 302


def test_changing_the_password_keeps_the_user_signed_in(client, manager):
    client.force_login(manager)
    new = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    client.post("/account/", {"old_password": "the manager's password", **new})
    assert client.get("/account/").status_code == 200
    assert sign_in("manager", PASSWORD) == 302


def test_five_failures_lock_one_name_at_one_address(manager, admin_user):
    assert [sign_in("manager", "wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in("manager", "the manager's password") == 429
    assert sign_in("admin", "password") == 302
    assert sign_in("manager", "the manager's password", address="192.0.2.7") == 302


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner_only(
    client, manager, admin_client
):
    client.force_login(manager)
    secret = secret_on(client.post("/account/tokens/", {"name": "catalogue"}))
    assert user_for_token(secret) == manager
    assert secret not in client.get("/account/").text + str(Token.objects.values().get())
    revoke = f"/account/tokens/{Token.objects.get().pk}/revoke/"
    assert admin_client.post(revoke).status_code == 404
    client.post(revoke)
    assert user_for_token(secret) is None


def test_tokens_are_created_and_revoked_by_command(manager, capsys):
    for _ in range(3):
        call_command("create_token", "manager")
    first, *others = capsys.readouterr().out.splitlines()
    call_command("revoke_token", "manager", first)
    assert [user_for_token(token) for token in (first, *others)] == [None, manager, manager]
    with pytest.raises(CommandError, match="no such token"):
        call_command("revoke_token", "manager", "")
    call_command("revoke_token", "manager", "--all")
    assert not Token.objects.exists()


def test_a_token_for_an_unknown_user_is_refused_by_name():
    with pytest.raises(CommandError, match="no user 'ada'"):
        call_command("create_token", "ada")
