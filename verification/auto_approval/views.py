from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.errors import Refused
from documents.visibility import visible_types
from scoring.schema import Schema
from verification.auto_approval.deciding import TOO_LITTLE_EVIDENCE
from verification.auto_approval.overview import evidence_by_extractor, status_of
from verification.models import AutoApproval, Decision, TypePolicy
from verification.policies import change_policy, path_titles, policy_of

RECENT_DECISIONS = 500
THRESHOLD = "threshold:"


class PercentField(forms.FloatField):
    """Typed as a percentage, and held as a share."""

    def __init__(self, label: str, share: float | None, **options: Any) -> None:
        initial = None if share is None else f"{share * 100:.6g}"
        super().__init__(
            label=f"{label} (%)", initial=initial, **{"min_value": 0, "max_value": 100, **options}
        )

    def clean(self, value: Any) -> float | None:
        percentage = super().clean(value)
        return None if percentage is None else round(percentage / 100, 8)


class PolicyForm(forms.Form):
    def __init__(self, data: Any, policy: TypePolicy, schema: Schema) -> None:
        super().__init__(data)
        self.fields |= {
            "audit_rate": PercentField(
                "Finished documents to audit",
                policy.audit_rate,
                help_text="They are keyed again, blind, by another person. Delivery does not wait.",
            ),
            "auto_approval": forms.ChoiceField(
                label="Auto-approval",
                choices=AutoApproval.choices,
                initial=policy.auto_approval,
                help_text="By target, nothing passes until evidence shows the target met, and "
                "the first 50 doubtful documents are audited to show how much reviewers catch. "
                "Fixed thresholds apply at once, on your word.",
            ),
            "target": PercentField(
                "Target: the share that must be right",
                policy.target,
                min_value=50,
                max_value=99.99,
                help_text="Auto-approval switches itself off when audits show the target missed.",
            ),
            "whole_documents": forms.BooleanField(
                label="Count whole documents, not values",
                initial=policy.whole_documents,
                required=False,
                help_text="At 20 values each, 99% of values allows 20 wrong values in 100 "
                "documents. 99% of documents allows errors in one.",
            ),
            "target_fields": forms.MultipleChoiceField(
                label="The target is about these fields only",
                choices=[*path_titles(schema).items()],
                initial=policy.target_fields,
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text="With none ticked, it is about all. Others may then be wrong unseen.",
            ),
            "trust_e_invoices": forms.BooleanField(
                label="Approve e-invoices with no further evidence",
                initial=policy.trust_e_invoices,
                required=False,
                help_text="Those whose sums hold, from a sender whose account has been confirmed.",
            ),
            "amount_ceiling": forms.DecimalField(
                label="Amounts above this always go to a person",
                initial=policy.amount_ceiling,
                min_value=0,
                max_digits=15,
                decimal_places=2,
                required=False,
            ),
            "second_approval": forms.CharField(
                label="A manager must approve as well when",
                initial=policy.second_approval,
                required=False,
                help_text="A condition, written like a rule: total > 10000. Empty: never.",
            ),
            "second_approval_for_new_accounts": forms.BooleanField(
                label="And whenever a bank account is new",
                initial=policy.second_approval_for_new_accounts,
                required=False,
            ),
        }
        titles = {TypePolicy.ANY_FIELD: "Any field not set below", **path_titles(schema)}
        for path, title in titles.items():
            self.fields[THRESHOLD + path] = PercentField(
                title, policy.thresholds.get(path), required=False
            )

    def changes(self) -> dict[str, Any]:
        given = self.cleaned_data
        thresholds = {
            name.removeprefix(THRESHOLD): share
            for name, share in given.items()
            if name.startswith(THRESHOLD) and share is not None
        }
        return {name: given[name] for name in given if not name.startswith(THRESHOLD)} | {
            "thresholds": thresholds
        }


@allow(MANAGERS)
def policies(request: SignedInRequest) -> HttpResponse:
    stored = TypePolicy.objects.in_bulk()
    rows = [(kind, stored.get(kind.pk) or TypePolicy()) for kind in visible_types(request.user)]
    return render(request, "auto_approval/list.html", {"rows": rows})


@allow(MANAGERS)
def type_policy(request: SignedInRequest, name: str) -> HttpResponse:
    kind = get_object_or_404(visible_types(request.user), name=name)
    policy = policy_of(kind.pk)
    form = PolicyForm(request.POST or None, policy, kind.schema)
    if form.is_valid():
        try:
            change_policy(kind, form.changes(), author=request.user)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "Saved. It applies from now on.")
            return redirect("type-policy", name)
    recent = list(
        Decision.objects.filter(document__document_type=kind).order_by("-pk")[:RECENT_DECISIONS]
    )
    stops = Counter(
        "The evidence fell short." if reason["kind"] == TOO_LITTLE_EVIDENCE else reason["message"]
        for each in recent
        if not each.passed
        for reason in each.reasons
    )
    evidence = evidence_by_extractor(policy)
    thresholds = [field for field in form if field.name.startswith(THRESHOLD)]
    context = {
        "status": status_of(policy, evidence),
        "kind": kind,
        "policy": policy,
        "form": form,
        "settings": [field for field in form if not field.name.startswith(THRESHOLD)],
        "thresholds": thresholds,
        "threshold_is_wrong": any(field.errors for field in thresholds),
        "evidence": evidence,
        "decided": len(recent),
        "passed": sum(each.passed for each in recent),
        "stops": stops.most_common(8),
    }
    return render(request, "auto_approval/policy.html", context)
