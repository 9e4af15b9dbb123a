from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.access import MANAGERS, SignedInRequest, allow
from scoring.measures.touches import count_touches
from scoring.records import load_fields
from scoring.schema import FieldRole
from verification.approvals.deciding import waiting_approvals
from verification.audits.blindness import note_sight
from verification.models import ApprovalReminder, ReviewAction, SecondApproval
from verification.policies import path_titles
from verification.reviewing.concerns import ConcernKind, concerns_about

APPROVALS_A_PAGE = 20
CHANGES_SHOWN = 10
_SHOWN = (
    *(FieldRole.SUPPLIER, FieldRole.DOCUMENT_NUMBER, FieldRole.ISSUE_DATE, FieldRole.DUE_DATE),
    *(FieldRole.TOTAL, FieldRole.CURRENCY, FieldRole.BANK_ACCOUNT),
)


@allow(MANAGERS)
def approvals(request: SignedInRequest) -> HttpResponse:
    person = request.user
    reminder = ApprovalReminder.objects.filter(person=person)
    if request.method == "POST":
        if request.POST.get("daily_email"):
            ApprovalReminder.objects.get_or_create(person=person)
        else:
            reminder.delete()
        messages.success(request, "Saved.")
        return redirect("approvals")
    page = Paginator(waiting_approvals(person), APPROVALS_A_PAGE).get_page(request.GET.get("page"))
    note_sight(person, [asked.pk for asked in page])
    context = {
        "page": page,
        "cards": [_card(asked) for asked in page],
        "sends_email": settings.SENDS_EMAIL,
        "wants_email": reminder.exists(),
    }
    return render(request, "approvals/approvals.html", context)


def _card(asked: SecondApproval) -> dict[str, Any]:
    document, schema = asked.document, asked.definition.schema
    record, titles = load_fields(asked.fields, schema), path_titles(schema)
    fields = [field for role in _SHOWN if (field := schema.field_with(role))] or schema.scalars[:6]
    changes = []
    if document.final:
        delivered = load_fields(document.final.fields, schema)
        changes = count_touches(delivered, record, schema, follow_ids=False).changes
    approved = document.review_events.filter(action=ReviewAction.APPROVED).last()
    concerns = concerns_about(document, schema, record)
    return {
        "asked": asked,
        "values": [
            (it.title, value.value) for it in fields if (value := record.fields.get(it.name))
        ],
        "concerns": [each for each in concerns if each.kind != ConcernKind.SECOND_APPROVAL],
        "reason": approved.note if approved else "",
        "changes": [(titles[it.path], it.old, it.new) for it in changes[:CHANGES_SHOWN]],
        "more_changes": len(changes[CHANGES_SHOWN:]),
    }
