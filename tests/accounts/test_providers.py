"""Against a real OpenID Connect provider on this machine."""

import pytest
import requests
from django.db import connection
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from accounts.models import IdentityProvider, SignInPolicy, User
from accounts.tokens import issue_token


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def sign_on(client_as, issuer):
    groups = [
        ("AP-Clerks", "reviewer", "invoice"),
        ("Expenses", "reviewer", "receipt"),
        ("Leads", "manager", []),
    ]
    form = {
        "name": "Work",
        "issuer": issuer,
        "client_id": "tp",
        "client_secret": "s3cret-s3cret",
        "groups_claim": "groups",
        "mappings-TOTAL_FORMS": 3,
        "mappings-INITIAL_FORMS": 0,
    }
    for at, row in enumerate(groups):
        form |= {
            f"mappings-{at}-{key}": value
            for key, value in zip(("group", "role", "only_types"), row, strict=True)
        }
    assert (
        client_as("admin").post("/people/sign-in/new/", form, format="multipart").status_code == 302
    )

    def go(subject, browser=None, process="login", **claims):
        browser = browser or Client()
        requests.put(
            f"{issuer}/users/{subject}", json={"preferred_username": subject, **claims}
        ).raise_for_status()
        there = browser.post(
            f"/sign-in/with/{IdentityProvider.objects.get().pk}/?process={process}"
        )["Location"]
        back = requests.post(there, data={"sub": subject}, allow_redirects=False)
        assert back.is_redirect, back.text[-600:]
        browser.landed = browser.get(back.headers["Location"], follow=True)
        return browser

    return go


def access(name):
    return User.objects.values_list("role", "only_types").get(username=name)


def test_groups_give_the_role_and_types_and_take_them_away(sign_on):
    SignInPolicy.objects.create(needs_second_factor=True)
    first = sign_on("rita", groups=["ap-clerks", "Expenses", "Other"])
    assert access("rita") == ("reviewer", ["invoice", "receipt"])
    assert first.get("/review/").status_code == 200
    sign_on("rita", groups=["AP-Clerks", "Leads"])
    assert access("rita") == ("manager", [])
    issue_token(User.objects.get(username="rita"))

    sign_on("rita", groups=[])

    assert access("rita") == ("", [])
    assert not User.objects.get(username="rita").tokens.exists()
    assert first.get("/api/v1/documents/").status_code == 401


def test_a_first_sign_on_gets_no_role_and_nobody_elses_account(sign_on):
    User.objects.update(email="admin@example.com")

    browser = sign_on(
        "someone", preferred_username="Admin", email="admin@example.com", email_verified=True
    )

    assert "no role yet" in browser.landed.text
    assert browser.get("/api/v1/documents/").status_code == 403
    assert sorted(User.objects.values_list("role", flat=True)) == ["", "admin"]


def test_a_person_joins_their_own_account_to_the_provider_and_keeps_its_role(sign_on, client_as):
    assert sign_on("mia-at-work", client_as("manager", "mia"), "connect").landed.status_code == 200

    assert sign_on("mia-at-work").get("/reports/", follow=True).context["user"].username == "mia"


def test_a_deactivated_person_does_not_get_in(sign_on):
    sign_on("rita", groups=["Leads"])
    User.objects.filter(username="rita").update(is_active=False)

    assert sign_on("rita", groups=["Leads"]).get("/api/v1/documents/").status_code == 401


def test_the_secret_is_neither_stored_plain_nor_shown(sign_on, client_as):
    provider = IdentityProvider.objects.get()
    with connection.cursor() as cursor:
        cursor.execute("SELECT client_secret FROM accounts_identityprovider")
        stored = cursor.fetchone()[0]

    assert provider.client_secret == "s3cret-s3cret"
    assert "s3cret" not in stored + client_as("admin").get(f"/people/sign-in/{provider.pk}/").text


def test_a_mistyped_issuer_is_named_and_can_be_mended_until_someone_signs_in(
    sign_on, client_as, issuer
):
    admin, provider = client_as("admin"), IdentityProvider.objects.get()

    def save(address, secret="s3cret"):
        form = {"name": "Work", "client_id": "tp", "groups_claim": "groups"}
        form |= {"issuer": address, "client_secret": secret}
        form |= {"mappings-TOTAL_FORMS": 0, "mappings-INITIAL_FORMS": 0}
        page = f"/people/sign-in/{provider.pk}/"
        return admin.post(page, form, format="multipart", follow=True).text

    assert "Enter it again for this issuer" in save(f"{issuer}/realm", secret="")
    assert "no OpenID Connect provider answers" in save(f"{issuer}/realm")
    assert "its issuer answers" in save(issuer)

    sign_on("rita")
    save(f"{issuer}/realm")
    assert IdentityProvider.objects.get().issuer == issuer
