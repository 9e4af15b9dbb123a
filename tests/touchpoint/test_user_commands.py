from importlib.metadata import version

import pytest

from accounts.models import User
from touchpoint.cli import main


@pytest.fixture
def touchpoint(installation, monkeypatch, capsys):
    """`touchpoint(...)` runs a command here, and gives its status and what it printed."""
    monkeypatch.setattr("touchpoint.startup.open_installation", lambda: None)
    return lambda *arguments: (main(arguments), "".join(capsys.readouterr()))


def test_with_no_command_the_commands_are_listed(touchpoint):
    status, printed = touchpoint()

    assert (status, "Score predictions against gold" in printed) == (2, True)


def test_the_version_is_shown(touchpoint):
    assert touchpoint("--version") == (0, f"touchpoint {version('touchpoint-idp')}\n")


def test_a_name_that_is_taken_in_any_case_is_refused(touchpoint):
    assert touchpoint("user", "add", "ann", "--role", "admin")[0] == 0

    assert touchpoint("user", "add", "Ann", "--role", "admin") == (
        2,
        "touchpoint user: There is a user named 'Ann' already.\n",
    )


def test_an_unknown_user_is_named_with_the_data_folder(touchpoint, settings):
    status, printed = touchpoint("token", "zed")

    assert (status, f"'zed' in {settings.DATA_DIR}" in printed) == (2, True)


@pytest.mark.parametrize(("again", "status"), [("first try", 0), ("first tyr", 2)])
def test_a_typed_password_is_asked_for_twice(touchpoint, monkeypatch, again, status):
    typed = iter(["first try", again])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda *prompt: next(typed))

    assert touchpoint("user", "add", "ann", "--role", "admin")[0] == status
    assert [user.check_password("first try") for user in User.objects.all()] == [True] * (
        not status
    )
