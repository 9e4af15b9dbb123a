from types import SimpleNamespace

import pytest
from django.core.cache import caches
from django.test import Client
from django.utils import timezone

from accounts import throttling
from accounts.models import Token, User
from accounts.tokens import issue_token


def status_with(secret):
    headers = {"Authorization": f"Token {secret}"}
    return Client().get("/api/v1/document-types/", headers=headers).status_code


@pytest.fixture
def secret(manager):
    return issue_token(manager.user)


def test_a_token_works_and_is_not_stored(secret):
    assert status_with(secret) == 200
    assert secret not in str(Token.objects.values().get())
    assert status_with(Token.objects.get().digest) == 401


def test_a_revoked_token_stops_working(manager, secret):
    manager.post(f"/tokens/{Token.objects.get().pk}/revoke/")

    assert status_with(secret) == 401


def test_a_deactivated_users_token_stops_working(manager, secret):
    manager.user.is_active = False
    manager.user.save()

    assert status_with(secret) == 401


def test_only_admins_handle_other_peoples_tokens(client_as, manager, secret):
    reviewer = client_as("reviewer")

    assert reviewer.post(f"/tokens/{Token.objects.get().pk}/revoke/").status_code == 404
    assert reviewer.post(f"/people/{manager.user.pk}/tokens/").status_code == 404
    assert client_as("admin").post(f"/people/{manager.user.pk}/tokens/").status_code == 200


def test_each_token_has_its_own_rate_limit(manager, secret, settings, monkeypatch):
    settings.API_REQUESTS_PER_MINUTE = 3
    monkeypatch.setattr(throttling, "time", SimpleNamespace(time=lambda: 30.0))
    caches["process"].clear()

    assert [status_with(secret) for _ in range(4)] == [200, 200, 200, 429]
    assert status_with(issue_token(manager.user)) == 200


def test_reactivating_a_person_revives_no_token_or_session(client_as, manager, secret):
    for active in ({}, {"is_active": "on"}):
        form = {"username": "manager", "role": "manager", **active}
        client_as("admin").post(f"/people/{manager.user.pk}/", form, format="multipart")

    assert User.objects.get(username="manager").is_active
    assert (status_with(secret), manager.get("/api/v1/batches/").status_code) == (401, 401)


def test_reloading_the_new_token_page_makes_no_second_token(manager):
    form = {"request": manager.get("/account/").context["nonce"]()}
    pages = [
        manager.post(f"/people/{manager.user.pk}/tokens/", form, format="multipart") for _ in "12"
    ]

    assert [b"tp_" in page.content for page in pages] == [True, False]
    assert Token.objects.count() == 1


def test_a_token_expires(manager):
    secret = issue_token(manager.user, days=1)
    assert status_with(secret) == 200
    Token.objects.update(expires_at=timezone.now())
    assert status_with(secret) == 401


def test_an_ended_session_asks_for_sign_in_and_not_for_a_token(db):
    script = Client().get("/api/v1/batches/", headers={"X-CSRFToken": "x"})
    link = Client().get("/api/v1/export.csv", headers={"Accept": "text/html,*/*"})

    assert "Sign in again" in script.json()["detail"]
    assert link["Location"] == "/sign-in/?next=/api/v1/export.csv"
