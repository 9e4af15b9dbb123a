import pytest


@pytest.fixture
def visit(live_server, transactional_db, manager, page):
    """`visit(path, client)` opens a page in Chromium, as that client's user."""

    def go(path, client=manager):
        session = {"name": "sessionid", "value": client.cookies["sessionid"].value}
        page.context.add_cookies([session | {"url": live_server.url}])
        page.goto(live_server.url + path)

    yield go
    page.goto("about:blank")
