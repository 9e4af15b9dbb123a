import pytest
from playwright.sync_api import expect

from metrics.catalogue import PAGES
from tests.browser import serious_violations
from tests.metrics.flows import MACHINE, TRUTH, approve, arrive, audit, batch, sure


@pytest.fixture
def tab(live_server, transactional_db, manager, page):
    work = batch()
    audit(approve(arrive(work, sure(MACHINE, 0.6), name="a.pdf"), seconds=30), seconds=100)
    approve(arrive(work, sure(TRUTH, 0.95)), TRUTH, by="omar", seconds=10)
    session = {"name": "sessionid", "value": manager.cookies["sessionid"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    page.goto(f"{live_server.url}/reports/")
    yield page
    page.goto("about:blank")


def figure(page, label):
    return page.locator(".stat", has=page.get_by_text(label, exact=True)).locator(".stat-value")


def go_to(page, title):
    page.get_by_role("navigation", name="Reports").get_by_role("link", name=title).click()


def test_a_filter_holds_across_the_pages_and_down_to_the_documents(tab):
    expect(figure(tab, "System efficiency")).to_have_text("77.8%")
    tab.get_by_role("combobox", name="Reviewer").select_option("rita")
    expect(figure(tab, "System efficiency")).to_have_text("60.0%")
    for entry in PAGES.values():
        go_to(tab, entry.title)
        expect(tab).to_have_url(tab.url.partition("?")[0] + "?reviewer=rita")
        assert serious_violations(tab) == []

    go_to(tab, "Accuracy")
    tab.locator("#costliest-fields").get_by_role("link", name="Total").click()

    expect(tab.get_by_role("row", name="a.pdf").locator("del")).to_have_text("52734")
    assert serious_violations(tab) == []


def test_the_slider_moves_the_figures_by_keyboard(tab):
    go_to(tab, "Thresholds")
    expect(figure(tab, "Documents automated")).to_have_text("50.0%")

    tab.get_by_role("slider").press("Home")

    expect(figure(tab, "Documents automated")).to_have_text("100.0%")
    expect(figure(tab, "Escaped errors")).to_have_text("1,500")
    expect(figure(tab, "Net saving")).to_have_class("stat-value loss")


def test_a_manager_saves_assumptions_and_takes_the_sum_away(tab):
    go_to(tab, "ROI")
    tab.get_by_label("Cost of an hour's work").fill("36")
    tab.get_by_label("Cost of an error that escapes").fill("0")
    tab.get_by_label("Currency").fill("£")
    tab.get_by_role("button", name="Save for everyone").click()

    # 2 × 180 s by hand, less 40 s of review and 100 s of audit, at a penny a second.
    expect(figure(tab, "Saving")).to_have_text("£2.20")
    tab.get_by_text("Download", exact=True).click()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Excel", exact=True).click()
    assert download.value.suggested_filename.startswith("touchpoint-roi-")
    tab.emulate_media(media="print")
    expect(tab.get_by_text("Compared by")).to_be_visible()
    expect(tab.get_by_label("Currency")).to_be_hidden()


def test_a_field_and_a_threshold_hold_in_downloads_and_on_the_way_back(tab, manager):
    go_to(tab, "Thresholds")
    tab.get_by_role("slider").press("ArrowRight")
    tab.get_by_label("Single values of").select_option("bill.total")
    tab.wait_for_url("**field=bill.total**")
    tab.get_by_role("slider").press("ArrowRight")
    figure(tab, "Values automated").click()
    expect(tab.locator("#found")).to_have_text("1")

    tab.go_back()

    expect(tab.locator("#threshold-shown")).to_have_text("0.92")
    address = tab.locator("[data-this-page]", has_text="CSV").get_attribute("href")
    sheet = manager.get(address).getvalue().decode()
    assert "Threshold,0.92\r\nField,bill.total" in sheet


def test_both_dates_are_taken_and_tried_prices_are_kept(tab):
    tab.goto(f"{tab.url}roi/?hourly_cost=99")
    tab.get_by_label("From", exact=True).press_sequentially("01012020")
    tab.get_by_label("To", exact=True).click(position={"x": 12, "y": 14})
    tab.keyboard.type("01012100")

    tab.get_by_role("heading", level=1).click()

    tab.wait_for_url("**/?from=2020-01-01&to=2100-01-01&hourly_cost=99")
    expect(tab.get_by_text("assumptions that are not saved")).to_be_visible()
