"""Each reviewer's volume, time, touches and audited accuracy."""

from metrics.analysis import groups
from metrics.analysis.savings import fit_time
from metrics.analysis.scope import ReportScope
from metrics.analysis.selection import OutcomeSelection
from metrics.outcomes.rows import AUDITORS, MOST_TOUCHES, TIME_BINS, TIME_BY_TOUCHES
from scoring.measures.blocks import Block, share_block, tally_of
from scoring.measures.document import FINAL, MACHINE, OBSERVED, tallies
from scoring.measures.intervals import Moments
from scoring.measures.outcomes import ratio
from scoring.measures.roi import total_seconds


def build(scope: ReportScope) -> Block:
    handled = scope.documents[groups.handled]
    by_person = scope.regrouped(by_reviewer=True)[groups.handled].split(lambda p: p.reviewer_id)
    people = [
        {"name": scope.people.get(pk, ""), "id": pk, **_work(scope, own)}
        for pk, own in by_person.items()
        if pk
    ]
    return {
        **scope.heading(),
        "documents": len(handled),
        "team": _work(scope, handled),
        "reviewers": sorted(people, key=lambda person: (-person["documents"], person["id"])),
        "time_by_touches": [
            {
                "touches": touches,
                "or_more": touches == MOST_TOUCHES,
                "mean_touches": own.total({"htp": 1}) / own.documents,
                "documents": own.documents,
                "mean_seconds": own.total({"seconds": 1}) / own.documents,
            }
            for touches, own in sorted(handled.by_key(TIME_BY_TOUCHES).items())
        ],
        "auditors": [
            {"name": scope.people.get(pk, ""), "id": pk, **_keying(own)}
            for pk, own in sorted(scope.documents.by_key(AUDITORS).items())
        ],
    }


def _work(scope: ReportScope, documents: OutcomeSelection) -> Block:
    reviewed, checked = documents[groups.all_reviewed], documents[groups.reviewed_checked]
    timed, fit = documents.amounts("review_seconds").documents, fit_time(reviewed)
    touches = int(reviewed.moments(OBSERVED).total({"htp": 1}))
    met, left = (
        tally_of(checked.moments(tallies(stage, scope.filters.evaluation))).edits
        for stage in (MACHINE, FINAL)
    )
    return {
        "documents": len(documents),
        "approved": len(reviewed),
        "rejected": len(documents[groups.all_rejected]),
        "timed": timed,
        "active_seconds": total_seconds(documents.amount("review_seconds"), timed, len(documents)),
        "median_seconds": _median_seconds(documents, timed),
        "verification_seconds": fit and fit.verification_seconds,
        "seconds_per_touch": fit and fit.seconds_per_touch,
        "touches": touches,
        "touches_per_document": ratio(touches, len(reviewed)),
        "rework": int(reviewed.amount("rework")),
        "untouched": share_block(reviewed.amounts("untouched").documents, len(reviewed)),
        "audited": scope.accuracy(checked, FINAL),
        "errors_met": met,
        "errors_left": left,
    }


def _median_seconds(documents: OutcomeSelection, timed: int) -> float | None:
    """Good to two figures."""
    middle, passed = [], 0
    for _, own in sorted(documents.by_key(TIME_BINS).items()):
        mean = own.total({"seconds": 1}) / own.documents
        middle += [
            mean for at in ((timed - 1) // 2, timed // 2) if 0 <= at - passed < own.documents
        ]
        passed += own.documents
    return ratio(sum(middle), len(middle))


def _keying(audits: Moments) -> Block:
    timed, seconds, settled, errors = (audits.total({name: 1}) for name in AUDITORS.counts)
    return {
        "audits": audits.documents,
        "mean_seconds": ratio(seconds, timed),
        "settled": int(settled),
        "errors_per_document": ratio(errors, settled),
    }
