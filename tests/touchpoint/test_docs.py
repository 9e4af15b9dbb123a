"""The manual's links, routes, options and settings exist, and none of its examples goes unchecked.

test_docs_commands.py runs the sh and python blocks, and test_docs_json.py the json ones.
"""

import dataclasses
import re
from functools import cache

import pytest
import yaml
from django.db import connection

from reading.limits import Limits
from scoring.rules import check_rules
from scoring.schema import parse_schema
from tests.touchpoint.manual import BLOCKS, FENCED, PAGES, ROOT, blocks_in
from touchpoint.cli import main


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def quoted(pattern):
    """Each match that stands between backticks, with its page."""
    return [(page.name, found) for page in PAGES for found in re.findall(pattern, prose(page))]


def test_every_block_is_of_a_kind_that_is_checked():
    fences = sum(page.read_text("utf-8").count("```") for page in PAGES)
    pictures = [block for block in BLOCKS if not block.language and "→" in block.text]
    checked = [
        block
        for block in BLOCKS
        if block.language in ("sh", "python", "json", "toml", "sql", "text")
    ]

    assert fences == 2 * len(BLOCKS)
    assert [str(block) for block in BLOCKS if block not in pictures + checked] == []


def test_every_link_leads_to_a_file_and_its_heading():
    def exists(page, path, heading):
        target = page.parent / path if path else page
        if not heading or not target.exists():
            return target.exists()
        titles = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
        return heading in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles
        ]

    links = [
        (page, *link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    ]

    assert len(links) > 40
    assert [(page.name, *link) for page, *link in links if not exists(page, *link)] == []


def test_every_page_is_linked_from_another():
    linked = {
        (page.parent / path).resolve()
        for page in PAGES
        for path in re.findall(r"\]\(([^)#]+)", prose(page))
    }

    assert [page.name for page in PAGES if page.resolve() not in linked] == []


def test_every_button_that_a_task_names_is_on_a_screen():
    sources = [
        path
        for folder in ROOT.glob("[!.]*/")
        if folder.name not in ("tests", "docs", "benchmarks")
        for path in folder.rglob("*")
        if path.suffix in (".html", ".js", ".py")
    ]
    product = "".join(path.read_text("utf-8") for path in sources)
    # A list's item or a paragraph may open with bold words of its own.
    named = [
        (page.name, " ".join(label.split()))
        for page in PAGES
        if page.parent.name == "docs"
        for opens, label in re.findall(r"(\n\n|\n- |\n\d+\. )?\*\*([^*]+)\*\*", prose(page))
        if not opens
    ]

    assert len(named) > 60
    assert [(page, label) for page, label in named if label not in product] == []


def test_every_request_that_is_named_has_a_route(manager):
    paths = yaml.safe_load(manager.get("/api/v1/schema/").content)["paths"]
    routes = ["GET /healthz"] + [
        f"{method.upper()} {re.sub('{.*?}', '[^/]+', path)}"
        for path, methods in paths.items()
        for method in methods
    ]
    named = quoted(r"`(GET|POST|PUT|PATCH|DELETE) ([^`? ]+)")

    def exists(method, path):
        request = f"{method} {path if path.startswith('/') else f'/api/v1/{path}'}"
        return any(re.fullmatch(route, request) for route in routes)

    assert len(named) > 40
    assert [(page, request) for page, request in named if not exists(*request)] == []


def test_every_command_that_is_named_has_its_options(capsys):
    @cache
    def help_of(command):
        with pytest.raises(SystemExit) as stopped:
            main([*command.split(), "--help"])
        return capsys.readouterr().out if stopped.value.code == 0 else ""

    named = quoted(r"`touchpoint((?: [a-z]+)*)((?: [^`]*)?)`")
    wrong = [
        (page, command, word)
        for page, (command, rest) in named
        for word in ["usage", *re.findall(r"--[a-z-]+", rest)]
        if word not in help_of(command)
    ]

    assert len(named) > 10
    assert wrong == []


def test_every_setting_is_documented():
    named = set(
        re.findall(
            r'"((?:TOUCHPOINT|DATABASE|REDIS)_\w+)"', (ROOT / "touchpoint/settings.py").read_text()
        )
    )
    named |= {f"TOUCHPOINT_MAX_{limit.name.upper()}" for limit in dataclasses.fields(Limits)}
    manual = (ROOT / "docs/reference/settings.md").read_text()

    assert len(named) > 15
    assert sorted(name for name in named if f"`{name}`" not in manual) == []


@pytest.mark.parametrize("block", blocks_in("sql"), ids=str)
def test_each_query_runs(db, block):
    with connection.cursor() as cursor:
        cursor.execute(block.text)
        assert cursor.fetchall() == []


@pytest.mark.parametrize("block", blocks_in("text"), ids=str)
def test_each_rule_over_lists_is_accepted(block):
    columns = [
        {"name": "line", "type": "code", "list": "order_lines"},
        {"name": "quantity", "type": "number"},
        {"name": "unit_price", "type": "amount"},
    ]
    fields = [
        {"name": "order_number", "type": "code", "list": "orders"},
        {"name": "supplier_id", "type": "code"},
        {"name": "total", "type": "amount"},
        {"name": "items", "type": "table", "columns": columns},
    ]
    check_rules(parse_schema({"name": "bill", "fields": fields, "rules": block.text.splitlines()}))
