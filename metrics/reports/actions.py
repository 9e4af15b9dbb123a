"""What to do next, ranked by money a month, and a forecast for next month's volume."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import timedelta
from math import sqrt
from urllib.parse import urlencode

from django import forms
from django.urls import reverse
from django.utils import timezone

from documents.models import Document, DocumentType
from metrics.analysis import flow, groups
from metrics.analysis.savings import Savings, escaped_range, fit_time
from metrics.analysis.scope import ReportScope
from metrics.analysis.selection import OutcomeSelection
from metrics.filters import filled_in
from metrics.outcomes import rows
from metrics.reports.accuracy import sender_names
from scoring.measures.blocks import Block, tally_of
from scoring.measures.document import FIELD_POINTS, FIELDS, FINAL, OBSERVED, tallies
from scoring.measures.outcomes import Evaluation
from scoring.measures.roi import AUDITS_FOR_MANUAL_TIME
from scoring.presentation.parts import Unit, show
from scoring.printers.display import counted, percent
from scoring.records import load_fields
from scoring.rules import failed_rules
from verification.auto_approval.overview import evidence_by_extractor
from verification.models import AutoApproval
from verification.policies import policy_of

USUAL_DAYS = 30
DAYS_A_MONTH = 30.4375
MOST_ACTIONS = 12
# Rules are run again on a type's latest reviews, and judged only if there are enough.
REVIEWS_FOR_RULES = range(50, 201)
FEWEST_FALSE_ALARMS = 5
FEWEST_TOUCHES = 5


class VolumeForm(forms.Form):
    volume = forms.IntegerField(required=False, min_value=0, max_value=10**9)


@dataclass(frozen=True)
class Action:
    """`money` is what is at stake in a month. `documents` narrows the list of its evidence."""

    kind: str
    title: str
    money: float
    evidence: str
    link: str
    link_text: str
    documents: Mapping[str, object]


def build(scope: ReportScope) -> Block:
    """Without days of its own, it looks at the last USUAL_DAYS."""
    filters, volume = scope.filters, filled_in(VolumeForm(scope.query)).get("volume")
    heading = scope.heading()
    if not filters.first_day:
        last = filters.last_day or timezone.localdate()
        recent = filters.between(last - timedelta(USUAL_DAYS - 1), filters.last_day)
        scope = ReportScope(recent, scope.query, scope.reader)
    savings = Savings(scope)
    if volume is None and savings.days:
        volume = round(len(savings.delivered) * DAYS_A_MONTH / savings.days)
    forecast = _forecast(savings, volume or 0)
    actions = list(_Adviser(savings, forecast).actions()) if forecast else []
    actions.sort(key=lambda action: -action.money)
    return {
        **heading,
        "evidence_filters": scope.filters.as_query(),
        "documents": len(savings.delivered),
        "days": savings.days,
        "currency": scope.assumptions.currency,
        "forecast": forecast,
        "actions": [asdict(action) for action in actions[:MOST_ACTIONS] if action.money >= 0.005],
    }


def _forecast(savings: Savings, volume: int) -> Block | None:
    """Each document does as those did, and the month costs what it costs to run."""
    if not savings.delivered or not (effort := savings.effort):
        return None
    scale, block = volume / effort.delivered, savings.block()
    running = block["monthly_running_cost"]
    if (
        savings.scope.filters.as_query().keys() - {"from", "to"}
        or savings.scope.filters.user.type_limit
    ):
        running = block["running_cost"] * scale  # Only a part of the work, which bears its share.

    def monthly(saving: float) -> float:
        return (saving + block["running_cost"]) * scale - running

    return {
        "volume": volume,
        "saving": monthly(block["saving"]),
        "saving_range": list(map(monthly, block["range"]["saving"])),
        "review_hours": effort.review_seconds * scale / 3600,
        "audit_hours": effort.audit_seconds * scale / 3600,
        "manual_hours": effort.manual_seconds * volume / 3600,
    }


class _Adviser:
    def __init__(self, savings: Savings, forecast: Block) -> None:
        self.savings, self.scope = savings, savings.scope
        self.scale = forecast["volume"] / len(savings.delivered)
        self.in_doubt = forecast["saving_range"][0] <= 0 < forecast["saving_range"][1]
        self.a_second = float(savings.assumed.hourly_cost) / 3600
        self.an_error = float(savings.assumed.error_cost)
        self.work = self.scope.documents[groups.real_work]

    def actions(self) -> Iterator[Action]:
        for pk, documents in self.work.by_type().items():
            if documents[groups.delivered] and (kind := self.scope.types.get(pk)):
                for advise in (
                    self._automate,
                    self._field,
                    self._rules,
                    self._audit,
                    self._escapes,
                ):
                    yield from advise(kind, documents)
        yield from self._sender()

    def _automate(self, kind: DocumentType, documents: OutcomeSelection) -> Iterator[Action]:
        policy, reviewed = policy_of(kind.pk), documents[groups.approved]
        if policy.auto_approval != AutoApproval.OFF or not reviewed:
            return
        shown = [each for each in evidence_by_extractor(policy) if each["threshold"] is not None]
        if not shown:
            return
        best = max(shown, key=lambda each: each["documents"])
        # Sure documents are the quick ones, so each is taken to spare only the checking.
        spared = self._checking_seconds(reviewed) * self.a_second
        errors = (1 - best["right"]) * (best["values_per_document"] or 0)
        yield Action(
            "auto_approval",
            f"Turn on auto-approval for {kind.name}",
            self.scale * len(reviewed) * best["share"] * (spared - errors * self.an_error),
            f"Up to {percent(best['share'])} of documents would pass at the target of "
            f"{percent(policy.target)}, going by {counted(best['documents'], 'checked document')}. "
            "The cost of their errors has been taken off.",
            reverse("type-policy", args=[kind.name]),
            "Set auto-approval",
            {"set": "scored", "type": kind.name},
        )

    def _field(self, kind: DocumentType, documents: OutcomeSelection) -> Iterator[Action]:
        reviewed = documents[groups.reviewed]
        touches = {path: terms[2] for path, terms in reviewed.sums(FIELD_POINTS).items()}
        path = max(touches, key=touches.__getitem__, default="")
        if touches.get(path, 0) >= FEWEST_TOUCHES:
            yield Action(
                "field",
                f"Help the machine with {kind.name} · {self.scope.field_title(kind.pk, path)}",
                self.scale * touches[path] * self._touch_seconds(reviewed) * self.a_second,
                f"It took the most touches: {touches[path]:,} of {sum(touches.values()):,} in "
                f"{counted(len(reviewed), 'review')}. Add its printed labels as hints.",
                reverse("edit-type", args=[kind.name]),
                "Edit the type",
                {"set": "approved", "field": f"{kind.name}.{path}", "having": "touch"},
            )

    def _sender(self) -> Iterator[Action]:
        reviewed = self.work[groups.reviewed]
        senders = reviewed.sums(rows.SENDER_POINTS)
        key = max(senders, key=lambda each: senders[each][2], default=None)
        if key and len(senders) > 1 and senders[key][2] >= FEWEST_TOUCHES:
            count, _, touches = senders[key]
            usual = reviewed.moments(OBSERVED).total({"htp": 1}) / len(reviewed)
            yield Action(
                "sender",
                f"Teach more documents of {sender_names(self.scope, [key])[0]}",
                self.scale * touches * self._touch_seconds(reviewed) * self.a_second,
                f"This sender took the most touches: {touches / count:.1f} a document in "
                f"{counted(count, 'review')}, against {usual:.1f} for all. Upload earlier "
                "documents with their values, or ask the sender for e-invoices.",
                f"{reverse('upload')}?{urlencode({'mode': 'teach'})}",
                "Teach",
                {"set": "approved", "layout": key},
            )

    def _rules(self, kind: DocumentType, documents: OutcomeSelection) -> Iterator[Action]:
        """A rule catches something if the machine's values break it and the final ones do not."""
        reviewed, schema = documents[groups.approved], kind.schema
        if not schema.rules or len(reviewed) < REVIEWS_FOR_RULES[0]:
            return
        reviews = self.scope.filters.outcomes().filter(groups.approved.q, document_type=kind)
        latest = list(reviews.order_by("-at").values_list("pk", flat=True)[: REVIEWS_FOR_RULES[-1]])
        pairs = list(
            Document.objects.filter(
                pk__in=latest, machine__isnull=False, final__isnull=False
            ).values_list("machine__fields", "final__fields")
        )
        alarms, caught = Counter[str](), set()
        for machine, final in pairs:
            if broken := {each.rule for each in failed_rules(schema, load_fields(machine, schema))}:
                alarms.update(broken)
                caught |= broken - {
                    each.rule for each in failed_rules(schema, load_fields(final, schema))
                }
        for rule, times in alarms.items():
            if rule not in caught and times >= FEWEST_FALSE_ALARMS:
                stopped = self.scale * len(reviewed) * times / len(pairs)
                yield Action(
                    "rule",
                    f"Loosen or remove the rule {rule}",
                    stopped * self._checking_seconds(reviewed) * self.a_second,
                    f"It stopped {times:,} of the last {len(pairs):,} {kind.name} documents and "
                    "never caught anything: reviewers approved each with the rule still broken.",
                    reverse("edit-type", args=[kind.name]),
                    "Edit the type",
                    {"set": "approved", "type": kind.name},
                )

    def _audit(self, kind: DocumentType, documents: OutcomeSelection) -> Iterator[Action]:
        """The range of the saving narrows with the root of the number of audits."""
        routes, rate = self.savings.routes_of(documents), policy_of(kind.pk).audit_rate
        keying = routes[0][1].manual_seconds * self.a_second
        cost = self.scale * len(documents[groups.delivered]) * rate * keying
        few, many = escaped_range(routes)
        seconds = sum(n * (own.manual_range[1] - own.manual_range[0]) for n, own in routes)
        width = self.scale * ((many - few) * self.an_error + seconds * self.a_second)
        audits, money = sum(own.audits for _, own in routes), self._money
        narrower, wider = width / sqrt(2), width * sqrt(2)
        known = f"With {counted(audits, 'audit')}, the saving's range is {money(width)} a month."
        worth_more = audits < AUDITS_FOR_MANUAL_TIME or (self.in_doubt and width - narrower > cost)
        if worth_more and rate <= 0.5:
            title, stake = f"Audit more {kind.name} documents", width - narrower
            effect = (
                f"Twice as many audits would narrow that to about {money(narrower)}, "
                f"and doubling the rate of {percent(rate)} costs {money(cost)} a month."
                if audits and rate
                else "That rests on assumptions alone, and leaves out errors that escape."
            )
        elif not (worth_more or self.in_doubt) and cost / 2 > wider - width:
            title, stake = f"Audit fewer {kind.name} documents", cost / 2
            effect = (
                f"Halving the rate of {percent(rate)} saves {money(cost / 2)} a month, and in time "
                f"widens that to about {money(wider)}."
            )
        else:
            return
        link, evidence = (
            reverse("type-policy", args=[kind.name]),
            {"set": "keyed", "type": kind.name},
        )
        yield Action("audits", title, stake, f"{known} {effect}", link, "Set the rate", evidence)

    def _escapes(self, kind: DocumentType, documents: OutcomeSelection) -> Iterator[Action]:
        route = flow.Route.of(documents[groups.delivered][groups.opened])
        found, estimated = Counter[str](), defaultdict[str, float](float)
        for audited, rate in route.audits:
            for path, own in audited.by_key(tallies(FINAL, Evaluation.VALUE, FIELDS)).items():
                found[path] += tally_of(own).edits
                estimated[path] += tally_of(own).edits / rate
        path = max(estimated, key=estimated.__getitem__, default="")
        # One slip is no pattern.
        if found[path] > 1:
            yield Action(
                "escapes",
                f"Errors get past review in {kind.name} · {self.scope.field_title(kind.pk, path)}",
                self.scale * estimated[path] * self.an_error,
                f"Reviewers let {found[path]:,} through in {counted(route.audited, 'audit')}, "
                f"which makes about {self.scale * estimated[path]:,.0f} a month. A rule would "
                "point reviewers to them.",
                reverse("edit-type", args=[kind.name]),
                "Add a rule",
                {"set": "audited", "field": f"{kind.name}.{path}", "having": "escape"},
            )

    def _checking_seconds(self, reviewed: OutcomeSelection) -> float:
        fit = fit_time(reviewed)
        mean = (self.savings.review_seconds(reviewed) or 0) / len(reviewed)
        return min(fit.verification_seconds, mean) if fit and fit.verification_seconds > 0 else mean

    def _touch_seconds(self, reviewed: OutcomeSelection) -> float:
        """The slope of time against touches, or else the mean of the edits that were timed."""
        if (fit := fit_time(reviewed)) and (fit.seconds_per_touch or 0) > 0:
            return fit.seconds_per_touch or 0
        edits = reviewed.moments(rows.EDITS)
        return edits.total({"seconds": 1}) / (edits.total({"timed": 1}) or 1)

    def _money(self, amount: float) -> str:
        return show(amount, Unit.MONEY, self.savings.assumed.currency)
