import re

import pytest
from django.test import Client

from accounts.first_admin import setup_path
from accounts.models import Change, User

PASSWORD = "correct horse battery"
pytestmark = pytest.mark.usefixtures("installation")


@pytest.fixture
def ada():
    user = User(username="Ada", role="reviewer")
    user.set_password(PASSWORD)
    user.save()
    return user


def sign_in(name, password, **options):
    return Client().post("/sign-in/", {"username": name, "password": password}, **options)


def test_the_setup_link_makes_one_admin_and_then_stops_working():
    link = setup_path()
    form = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}

    assert Client().post(link, form).status_code == 302
    again = Client().post(link, {**form, "username": "second"})
    assert (again.status_code, "This link has been used" in again.text) == (404, True)
    assert list(User.objects.values_list("username", "role")) == [("first", "admin")]
    assert setup_path() is None


def test_a_guessed_setup_link_is_not_found():
    assert Client().get(f"/setup/{'0' * 40}/").status_code == 404


def test_a_name_signs_in_whatever_its_case(ada):
    assert sign_in("ADA", PASSWORD).status_code == 302


def test_ten_wrong_passwords_block_the_name_from_any_address(ada):
    assert [sign_in("ada", "wrong").status_code for _ in range(10)] == [200] * 10

    assert sign_in("Ada", PASSWORD, REMOTE_ADDR="127.0.0.2").status_code == 429


def test_a_form_without_its_csrf_token_is_refused(client_as):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(client_as("admin").user)

    assert browser.post("/people/new/", {"username": "x", "role": "admin"}).status_code == 403
    assert (
        browser.post("/api/v1/document-types/", {"name": "x"}, "application/json").status_code
        == 403
    )


def test_an_admin_adds_a_person_and_the_change_is_logged(client_as):
    admin = client_as("admin")
    form = {"username": "rita", "role": "reviewer", "only_types": ["receipt"], "is_active": "on"}

    admin.post("/people/new/", {**form, "new_password": PASSWORD}, format="multipart")

    assert User.objects.get(username="rita").type_limit == ["receipt"]
    assert sign_in("rita", PASSWORD).status_code == 302
    change = Change.objects.get()
    assert change.author == admin.user
    assert change.description == "Added the user rita (reviewer; types: receipt; new password)"


def test_a_password_like_the_new_persons_name_is_refused(client_as):
    form = {"username": "rita.marsh", "role": "reviewer", "new_password": "Rita.Marsh1"}

    page = client_as("admin").post("/people/new/", form, format="multipart").text

    assert "too similar to the username" in page


def test_adding_someone_with_no_password_says_that_they_cannot_sign_in(client_as):
    form = {"username": "rita", "role": "reviewer", "is_active": "on"}

    page = client_as("admin").post("/people/new/", form, format="multipart", follow=True).text

    assert "has no password and cannot sign in" in page


def test_the_sign_in_page_points_to_the_link_until_there_is_an_admin(client_as, ada):
    assert "one-time link" in Client().get("/sign-in/").text
    client_as("admin")
    assert "one-time link" not in Client().get("/sign-in/").text


def test_an_admin_cannot_lock_themselves_out(client_as):
    admin = client_as("admin")
    form = {"username": "admin", "role": "reviewer", "is_active": "on"}

    response = admin.post(f"/people/{admin.user.pk}/", form, format="multipart")

    assert b"cannot remove your own admin access" in response.content
    assert User.objects.get().role == "admin"


def test_a_new_password_lifts_the_block(client_as, ada):
    assert [sign_in("ada", "wrong").status_code for _ in range(11)][-1] == 429
    form = {
        "username": "Ada",
        "role": "reviewer",
        "is_active": "on",
        "new_password": "another long one",
    }

    client_as("admin").post(f"/people/{ada.pk}/", form, format="multipart")

    assert sign_in("ada", "another long one").status_code == 302


def test_a_password_is_reset_by_email_at_the_fixed_address(ada, settings, mailoutbox):
    assert Client().get("/sign-in/reset/").status_code == 404
    settings.SENDS_EMAIL, settings.PUBLIC_URL = True, "http://touchpoint.example"
    User.objects.update(email="Ada@example.com")
    User.objects.create(username="by-provider", email="sso@example.com", password="!")
    for address in ("ada@example.com", "sso@example.com", "nobody@example.com"):
        assert Client().post("/sign-in/reset/", {"email": address}).status_code == 302
    (mail,) = mailoutbox
    link, browser = re.search(r"http://touchpoint.example(/\S+)", mail.body)[1], Client()

    browser.post(
        browser.get(link)["Location"],
        {"password1": "another long one", "password2": "another long one"},
    )

    assert sign_in("ada", "another long one").status_code == 302
    assert "Bad Token" in Client().get(link, follow=True).text


@pytest.mark.parametrize("name", ["admin", "ADMIN"])
def test_a_name_that_is_taken_is_refused_in_one_sentence(client_as, name):
    form = {"username": name, "role": "reviewer"}

    page = client_as("admin").post("/people/new/", form, format="multipart")

    assert page.text.count("already exists") == 1
