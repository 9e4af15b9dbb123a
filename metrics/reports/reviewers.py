"""Each reviewer's volume, time, touches and audited accuracy."""

from typing import Any

import numpy as np

from documents.models import State
from metrics.analysis import figures, groups
from metrics.analysis.audits import AuditLog
from metrics.analysis.savings import fit_time
from metrics.analysis.selection import Selection
from metrics.analysis.study import Study
from scoring.measures.blocks import Block, share_block
from scoring.measures.outcomes import ratio
from scoring.measures.roi import total_seconds
from scoring.measures.touches import rework

COLUMNS = ()
# Documents with this many touches or more share the last point of the chart of time.
MOST_TOUCHES = 8


def build(study: Study) -> dict[str, Any]:
    handled = groups.handled(study.documents)
    people = [
        {"name": study.names.people.get(pk, ""), "id": pk, **_work(study, own)}
        for pk, own in handled.split(handled["reviewer"])
    ]
    audits = study.audits.of(study.documents)
    return {
        **study.heading(),
        "documents": len(handled),
        "team": _work(study, handled),
        "reviewers": sorted(people, key=lambda person: -person["documents"]),
        "time_by_touches": _time_by_touches(groups.timed(handled)),
        "auditors": [
            {"name": study.names.people.get(int(pk), ""), "id": int(pk), **_keying(own)}
            for pk in np.unique(audits["auditor"])
            if len(own := audits.where(audits["auditor"] == pk))
        ],
    }


def _work(study: Study, documents: Selection) -> Block:
    reviewed, checked = groups.reviewed(documents), groups.reviewed_checked(documents)
    timed = documents["review_seconds"][~np.isnan(documents["review_seconds"])]
    htp, fit = reviewed["htp"], fit_time(reviewed)
    pairs, times = np.unique(reviewed["logged_edits"] << 32 | htp, return_counts=True)
    redone = (rework(pair >> 32, pair & 0xFFFFFFFF) for pair in pairs.tolist())
    return {
        "documents": len(documents),
        "approved": len(reviewed),
        "rejected": int(documents.in_state(State.REJECTED).sum()),
        "timed": len(timed),
        "active_seconds": total_seconds(timed.sum().item(), len(timed), len(documents)),
        "median_seconds": np.median(timed).item() if len(timed) else None,
        "verification_seconds": fit and fit.verification_seconds,
        "seconds_per_touch": fit and fit.seconds_per_touch,
        "touches": int(htp.sum()),
        "touches_per_document": ratio(int(htp.sum()), len(reviewed)),
        "rework": sum(each * n for each, n in zip(redone, times.tolist(), strict=True)),
        "untouched": share_block(int((htp == 0).sum()), len(reviewed)),
        "audited": figures.accuracy(checked, "final", study.filters),
        "errors_met": int(figures.errors_in(checked, "machine", study.filters.evaluation).sum()),
        "errors_left": int(figures.errors_in(checked, "final", study.filters.evaluation).sum()),
    }


def _time_by_touches(timed: Selection) -> list[Block]:
    return [
        {
            "touches": touches,
            "or_more": touches == MOST_TOUCHES,
            "mean_touches": own["htp"].mean().item(),
            "documents": len(own),
            "mean_seconds": own["review_seconds"].mean().item(),
        }
        for touches, own in timed.split(timed["htp"].clip(max=MOST_TOUCHES))
    ]


def _keying(audits: AuditLog) -> Block:
    timed = audits["seconds"][~np.isnan(audits["seconds"])]
    settled = audits.where(audits["settled"] > 0)
    return {
        "audits": len(audits),
        "mean_seconds": ratio(timed.sum().item(), len(timed)),
        "settled": len(settled),
        "errors_per_document": ratio(np.nansum(settled["own_errors"]).item(), len(settled)),
    }
