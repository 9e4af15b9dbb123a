"""Where the errors are: by field, sender, source and document, and what they cost."""

from collections.abc import Iterator
from functools import partial

from metrics.analysis import flow, groups
from metrics.analysis.savings import fit_time
from metrics.analysis.scope import ReportScope
from metrics.analysis.selection import OutcomeSelection
from metrics.models import Outcome, Run
from metrics.outcomes import rows
from metrics.reports.summary import points_block, points_by_field
from scoring.measures.blocks import Block, averages_block, share_block, tally_block, tally_of
from scoring.measures.causes import CAUSES
from scoring.measures.document import CAUSES_BY_FIELD, FINAL, MACHINE, ROWS, tallies
from scoring.measures.outcomes import Tally
from verification.access import readable_documents

MAX_SENDERS = 20
MAX_DOCUMENTS = 10


def build(scope: ReportScope) -> Block:
    documents, filters = scope.documents, scope.filters
    scored, checked = documents[groups.scored], documents[groups.checked]
    fields = list(by_field(scope))
    values = [row["machine"] for row in fields if row["machine"] and not row["whole_rows"]]
    # Each source's latest run, so that two extractors can be compared on one test set.
    oldest = max(filters.oldest_run, Run.LATEST_OF_SOURCE)
    runs = scope.every_run[groups.unseen].where(lambda part: part.truth and part.run <= oldest)
    sources = runs.split(lambda part: part.source)
    return {
        **scope.heading(),
        "documents": len(scored),
        **scope.headline(),
        "whole_documents": {
            "machine": scope.figures(scored).wholly_correct(),
            "machine_plus_human": scope.figures(checked).wholly_correct(FINAL),
        },
        "estimate": flow.estimate(documents, filters.convention, filters.evaluation),
        "fields": fields,
        "averages": averages_block(values),
        "types": [_part(scope, scope.type_name(pk), own) for pk, own in scored.by_type().items()],
        "sources": [_part(scope, name, sources[name]) for name in sorted(sources)],
        **_by_sender(scope, scored),
        "worst_documents": _worst(scope),
        "classification": scope.figures(scored).classification(),
        **scope.caveats(),
    }


def by_field(scope: ReportScope) -> Iterator[Block]:
    fit, types = fit_time(scope.documents), scope.documents.by_type()
    slope = fit.seconds_per_touch if fit else None
    for type_id in filter(types.__contains__, scope.fields_by_type):
        documents = types[type_id]
        scored, reviewed = documents[groups.scored], documents[groups.reviewed]
        figures, checked = (scope.figures(d, type_id) for d in (scored, documents[groups.checked]))
        machine, beside, final = (
            own.by_field(stage) | own.by_field(stage, ROWS)
            for own, stage in ((figures, MACHINE), (checked, MACHINE), (checked, FINAL))
        )
        points, causes = points_by_field(reviewed), scored.sums(CAUSES_BY_FIELD)
        amounts = figures.amounts(partial(scope.largest_error, type_id=type_id))
        for path, field in figures.fields.items():
            if path not in machine and path not in points:
                continue
            found = {cause: causes.get((path, cause), [0])[0] for cause in CAUSES}
            yield {
                "type": scope.type_name(type_id),
                "path": path,
                "title": scope.field_title(type_id, path),
                "whole_rows": field.is_table,
                "machine": machine.get(path),
                "paired": final.get(path)
                and {"machine": beside.get(path), "machine_plus_human": final[path]},
                "efficiency": points.get(path),
                **_time(reviewed, path, points.get(path, {}).get("htp", 0), slope),
                "causes": found if any(found.values()) else None,
                "amounts": amounts.get(path),
            }


def sender_names(scope: ReportScope, keys: list[int]) -> list[str]:
    """Only a document that was not erased, and that the user may read, can give a name."""
    readable = readable_documents(scope.filters.user).exclude(layout="")
    names = []
    for key in keys:
        newest = Outcome.objects.filter(sender=key).order_by("-pk").values_list("pk", flat=True)
        found = readable.filter(pk__in=newest[:50]).values_list("layout", flat=True).first()
        names.append(found or "(erased or withheld)")
    return names


def _time(reviewed: OutcomeSelection, path: str, touches: int, slope: float | None) -> Block:
    """An edit that was not timed takes the field's mean, or else a touch costs what any does."""
    log = reviewed.moments(rows.EDITS, path)
    edits, timed, seconds = (log.total({name: 1}) for name in rows.EDITS.counts)
    estimate = slope * touches if slope and slope > 0 else None
    return {
        "logged_edits": int(edits),
        "seconds": seconds / timed * edits if seconds else estimate,
        "seconds_measured": bool(seconds),
    }


def _part(scope: ReportScope, name: str, documents: OutcomeSelection) -> Block:
    figures = scope.figures(documents)
    return {
        "name": name,
        "documents": len(documents),
        "errors": tally_of(documents.moments(tallies(MACHINE, figures.evaluation))).edits,
        "machine": scope.accuracy(documents),
        "whole_documents": figures.wholly_correct(),
        "efficiency": figures.efficiency(),
    }


def _by_sender(scope: ReportScope, scored: OutcomeSelection) -> Block:
    """Those with the most errors."""
    sums = scored.sums(rows.sender_tallies(scope.filters.evaluation))
    counts = {key: Tally(*terms[1:-1]) for key, terms in sums.items()}
    worst = sorted(sums, key=lambda key: (-counts[key].edits, -sums[key][0], key))[:MAX_SENDERS]
    points = scored.sums(rows.SENDER_POINTS)
    return {
        "layout_count": len(sums),
        "layouts": [
            {
                "name": name,
                "key": key,
                "documents": sums[key][0],
                "errors": counts[key].edits,
                "machine": tally_block(counts[key], scope.filters.convention),
                "whole_documents": share_block(sums[key][-1], sums[key][0]),
                "efficiency": points_block(points[key][1:]) if key in points else None,
            }
            for key, name in zip(worst, sender_names(scope, worst), strict=True)
        ],
    }


def _worst(scope: ReportScope) -> list[Block]:
    """By value."""
    erred = scope.filters.outcomes().filter(groups.scored.q, errors__gt=0)
    erred = erred.order_by("-errors", "pk")
    # Under wide filters they are among the worst of all, which spares sorting all the others.
    of_all = Outcome.objects.order_by("-errors", "pk").values("pk")[: 100 * MAX_DOCUMENTS]
    worst = rows.load(erred.filter(pk__in=of_all)[:MAX_DOCUMENTS])
    if len(worst) < MAX_DOCUMENTS:
        worst = rows.load(erred[:MAX_DOCUMENTS])
    readable = readable_documents(scope.filters.user)
    files = dict(readable.filter(pk__in=[w.outcome.pk for w in worst]).values_list("pk", "name"))
    return [
        {
            "id": each.outcome.pk if each.outcome.pk in files else None,
            "file": files.get(each.outcome.pk),
            **each.scores().tally()._asdict(),
        }
        for each in worst
    ]
