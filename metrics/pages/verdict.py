"""The ROI in plain words: whether it pays, and how much of the answer has been measured."""

from django.urls import reverse

from metrics.pages.common import money, page_link
from scoring.measures.roi import AUDITS_FOR_MANUAL_TIME
from scoring.presentation.parts import Check, Report, Unit, Verdict, show
from scoring.printers.display import counted

_COSTS = {
    "labour_cost": "people's time",
    "escaped_cost": "escaped errors",
    "running_cost": "the running cost",
    "fees": "extractors' fees",
}


def verdict(roi: Report, report: Report) -> Verdict | None:
    """`roi` is the report's block of the ROI. None until some real work has finished."""
    if not roi["documents"] and not roi["reviews"]:
        return None
    checks = [_keying(roi), _escapes(roi), _prices(roi, page_link(report, "report-roi"))]
    if roi["saving"] is None:
        words = (
            "No review was timed, so the cost is unknown. Enter the seconds that a review takes."
        )
        return Verdict("It is not known whether it pays", "", words, checks)
    return Verdict(*_answer(roi), _sum_in_words(roi), checks)


def _answer(roi: Report) -> tuple[str, str]:
    worst, best = roi["range"]["saving"]
    if best <= 0:
        return "It does not pay so far", "bad"
    if worst <= 0:
        seems = "to pay" if roi["saving"] > 0 else "not to pay"
        return f"It seems {seems}, but it is too early to be sure", "warn"
    is_measured = all(roi["basis"][n] == "measured" for n in ("manual_seconds", "escaped_errors"))
    if is_measured and roi["assumptions_saved"]:
        return "It pays", "good"
    return "It pays, if the assumptions hold", "warn"


def _sum_in_words(roi: Report) -> str:
    saving, (worst, best) = roi["saving"], roi["range"]["saving"]
    words = (
        f"{money(roi, abs(saving))} {'lost' if saving < 0 else 'saved'} on "
        f"{counted(roi['documents'], 'document')}: {_gain(roi, worst)} at worst, and "
        f"{_gain(roi, best)} at best."
    )
    if saving < 0:
        words += f" The largest cost is {_COSTS[max(_COSTS, key=roi.__getitem__)]}."
    if even := roi["break_even_seconds"]:
        words += f" It breaks even if keying one by hand takes {show(even, Unit.SECONDS)}."
    return words


def _gain(roi: Report, amount: float) -> str:
    return f"a loss of {money(roi, -amount)}" if amount < 0 else str(money(roi, amount))


def _keying(roi: Report) -> Check:
    basis, timed = roi["basis"]["manual_seconds"], roi["timed_audits"]
    each = f"{show(roi['manual_seconds'], Unit.SECONDS)} a document"
    if basis == "measured":
        assumed = show(roi["assumed_manual_seconds"], Unit.SECONDS)
        words = f"{each}, in {counted(timed, 'blind audit')}. This replaces the assumed {assumed}."
        return Check("Keying by hand", basis, words)
    words = f"{each}, until {counted(AUDITS_FOR_MANUAL_TIME - timed, 'more blind audit')}."
    if basis != "assumed":
        words = f"{each}: measured for the types with 20 audits, and assumed for the others."
    return Check("Keying by hand", basis, words, reverse("audits"), "Key audits")


def _escapes(roi: Report) -> Check:
    title, basis, errors = "Escaped errors", roi["basis"]["escaped_errors"], roi["escaped_errors"]
    if not roi["errors_per_document"]:
        words = f"No audit has looked yet, so the sum takes {errors:,.1f}."
        if found := roi["corrections"]:
            words += f" Managers have found {found:,}."
        return Check(title, basis, words, reverse("audits"), "Key audits")
    fewest, most = roi["escaped_errors_range"]
    audits = counted(roi["errors_per_document"]["documents"], "audit")
    words = f"{errors:,.1f} more than by hand ({fewest:,.0f} to {most:,.0f}), from {audits}."
    return Check(title, basis, words, reverse("auto-approval"), "Audit more to narrow that")


def _prices(roi: Report, page: str) -> Check:
    words = (
        f"{money(roi, roi['hourly_cost'])} an hour, {money(roi, roi['error_cost'])} an error, "
        f"and {money(roi, roi['monthly_running_cost'])} a month to run."
    )
    basis, advice = ("yours", "Change") if roi["assumptions_saved"] else ("defaults", "Enter yours")
    return Check("Prices", basis, words, f"{page}#assumptions", advice)
