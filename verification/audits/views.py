from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import MANAGERS, REVIEWERS, SignedInRequest, allow
from accounts.models import User
from documents.errors import Refused
from documents.page_images import page_image_url
from verification.api.serializers import MOST_NOTE
from verification.audits import keying
from verification.audits.disputes import Dispute, disputes_in
from verification.audits.settling import settle
from verification.models import Audit, SecondApproval
from verification.views.screen import render_screen

DISPUTES_LISTED = 50
OTHER, EMPTY = "other", "empty"
CLEAR_OF_THE_PRINT = (-0.6, -0.35, 0.6, 0.35)


@allow(REVIEWERS)
def audits(request: SignedInRequest) -> HttpResponse:
    person = request.user
    context: dict[str, Any] = {
        "yours": keying.waiting(person).count() + keying.waiting(person, skipped=True).count(),
        "works_alone": User.objects.filter(is_active=True, role__in=REVIEWERS).count() < 2,
    }
    if person.manages:
        context["disputed"] = keying.disputed(person)[:DISPUTES_LISTED]
        context["counts"] = keying.visible_audits(person).aggregate(
            to_key=Count("pk", filter=Q(is_open=True)),
            to_settle=Count("pk", filter=Q(is_open=False, settled_at=None)),
            settled=Count("settled_at"),
        )
    return render(request, "audits/audits.html", context)


@allow(REVIEWERS)
def key_audits(request: SignedInRequest) -> HttpResponse:
    return render_screen(request, api="/api/v1/audits/", blind=True)


@allow(MANAGERS)
def settle_audit(request: SignedInRequest, pk: int) -> HttpResponse:
    audit = get_object_or_404(keying.disputed(request.user), pk=pk)
    disputes = disputes_in(audit)
    rows = [
        {
            "dispute": each,
            "ruling": request.POST.get(each.key),
            "typed": request.POST.get(f"{each.key}:{OTHER}", ""),
        }
        for each in disputes
    ]
    reason, concerns = request.POST.get("reason", "")[:MOST_NOTE], []
    if request.method == "POST":
        try:
            rulings = {each.key: _ruling(each, request.POST) for each in disputes}
            repaired = settle(audit, rulings, manager=request.user, reason=reason)
        except Refused as refusal:
            concerns = refusal.details.get("concerns", [])
            messages.error(request, "Nothing is settled yet." if concerns else str(refusal))
        else:
            outcome = "is repaired and delivered again" if repaired else "was delivered right"
            if repaired and SecondApproval.objects.filter(pk=pk).exists():
                outcome = "is repaired, and waits for another manager's approval"
            messages.success(request, f"{audit.document.name} {outcome}.")
            following = keying.disputed(request.user).first()
            return redirect("settle-audit", following.pk) if following else redirect("audits")
    context = {
        "audit": audit,
        "rows": rows,
        "pages": _pages(audit, disputes),
        "concerns": concerns,
        "reason": reason,
    }
    return render(request, "audits/settle.html", context)


def _ruling(dispute: Dispute, form: Mapping[str, Any]) -> Any:
    ruling, typed = form.get(dispute.key), form.get(f"{dispute.key}:{OTHER}", "").strip()
    if ruling == OTHER and not typed:
        raise Refused(f"{dispute.title}: type the right value, or choose that there is none.")
    return {OTHER: {"value": typed}, EMPTY: {"value": None}}.get(ruling or "", ruling)


def _pages(audit: Audit, disputes: list[Dispute]) -> list[dict[str, Any]]:
    """Each page's picture, with a numbered mark wherever a disputed value stands."""
    marks: dict[int | None, list[dict[str, float]]] = {}
    for number, dispute in enumerate(disputes, 1):
        for value in dispute.shown:
            sides = zip(value.box or (), CLEAR_OF_THE_PRINT, strict=True)
            left, top, right, bottom = (100 * side + margin for side, margin in sides)
            mark = {
                "number": number,
                "x": left,
                "y": top,
                "width": right - left,
                "height": bottom - top,
            }
            marks.setdefault(value.page, []).append(mark)
    sizes = audit.document.stored_pages.order_by("number").values_list("number", "width", "height")
    return [
        {
            "number": number,
            "url": page_image_url(audit.document, number),
            "height": round(1000 * height / width),
            "marks": marks.get(number, []),
        }
        for number, width, height in sizes
    ]
