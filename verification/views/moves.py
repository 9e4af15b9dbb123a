"""The form behind a document's buttons, the list's bulk actions and the approvers' page."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from accounts.access import REVIEWERS, SignedInRequest, allow
from documents.errors import Refused
from documents.lifecycle import Move
from scoring.printers.display import counted
from verification.access import readable_documents
from verification.api.serializers import MOST_NOTE
from verification.moves import OFFERS, make_move, make_moves

REFUSALS_SHOWN = 5


class MoveForm(forms.Form):
    move = forms.TypedChoiceField(choices=[(move, move) for move in OFFERS], coerce=Move)
    reason = forms.CharField(required=False, max_length=MOST_NOTE)
    request = forms.CharField(required=False)


@allow(REVIEWERS)
@require_POST
def move_documents(request: SignedInRequest) -> HttpResponse:
    form = MoveForm(request.POST)
    ids = [int(pk) for pk in request.POST.getlist("document") if pk.isdecimal() and len(pk) < 18]
    try:
        if not form.is_valid() or not ids:
            raise Refused(
                f"Choose some documents and a move. A reason may have {MOST_NOTE:,} characters."
            )
        _make(request, ids, *(form.cleaned_data[name] for name in ("move", "reason", "request")))
    except Refused as refusal:
        messages.error(request, str(refusal))
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and _is_local(back) else "documents")


def _is_local(address: str) -> bool:
    return url_has_allowed_host_and_scheme(address, allowed_hosts=None)


def _make(request: SignedInRequest, ids: list[int], move: Move, reason: str, seen: str) -> None:
    title = OFFERS[move].title
    if len(ids) == 1:
        document = get_object_or_404(readable_documents(request.user), pk=ids[0])
        make_move(document, move, request.user, reason, seen=seen)
        messages.success(request, f"{title}: done for {document.name}.")
        return
    made = make_moves(ids, move, request.user, reason)
    if made.done:
        messages.success(request, f"{title}: done for {counted(len(made.done), 'document')}.")
    if made.refused:
        causes = " ".join(list(dict.fromkeys(made.refused.values()))[:REFUSALS_SHOWN])
        messages.error(request, f"Not done for {counted(len(made.refused), 'document')}. {causes}")
