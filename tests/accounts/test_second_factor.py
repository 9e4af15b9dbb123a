import os
import time

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from playwright.sync_api import expect

from accounts.models import User
from tests.service import PASSWORD

KEY = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasUserVerification": True,
    "isUserVerified": True,
}


def enter_password(page):
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


@pytest.mark.parametrize("factor", ["app", "passkey"])
def test_a_required_second_factor_is_set_up_and_then_asked_for(
    live_server, transactional_db, page, factor
):
    ada = User(username="ada", role="admin")
    ada.set_password(PASSWORD)
    ada.save()
    device = page.context.new_cdp_session(page)
    device.send("WebAuthn.enable")
    device.send("WebAuthn.addVirtualAuthenticator", {"options": KEY})
    page.goto(f"{live_server.url}/people/sign-in/")
    enter_password(page)
    page.get_by_label("Require one").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your admin requires a second factor")).to_be_visible()
    assert page.request.get(f"{live_server.url}/api/v1/documents/").status == 403
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/second-factor.png")

    def code(ahead):
        return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + ahead))

    page.get_by_role("link", name="Add an app" if factor == "app" else "Add a passkey").click()
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Confirm").click()
    if factor == "app":
        secret = page.get_by_label("Authenticator secret").input_value()
        page.get_by_label("Authenticator code").fill(code(0))
        page.get_by_role("button", name="Activate").click()
    else:
        page.get_by_role("button", name="Add").click()
    expect(page.get_by_role("heading", name="Recovery Codes")).to_be_visible()
    assert factor != "app" or secret not in str(list(Authenticator.objects.values()))

    page.context.clear_cookies()
    page.goto(f"{live_server.url}/people/")
    enter_password(page)
    expect(page.get_by_role("heading", name="Two-Factor Authentication")).to_be_visible()
    assert page.request.get(f"{live_server.url}/api/v1/documents/").status == 401
    if factor == "app":
        page.get_by_label("Code").fill(code(1))
        page.get_by_role("button", name="Sign In").click()
    else:
        page.get_by_role("button", name="Use a security key").click()
    expect(page.get_by_role("heading", name="People")).to_be_visible()
