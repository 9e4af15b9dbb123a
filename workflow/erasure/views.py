from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.errors import Refused
from documents.families import wholes_of
from documents.visibility import visible_documents
from extraction.versioning.renewal import versions_taught_by
from workflow.erasure.erasing import erase_on_request, erased_with, sent_separately
from workflow.erasure.retention import expired, held_back, retention_days, set_retention


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label="Days to keep a finished document",
        help_text="Leave empty to keep documents for ever.",
        min_value=1,
        max_value=36_500,
        required=False,
    )


@allow(MANAGERS)
def erase_document(request: SignedInRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(visible_documents(request.user), pk=pk)
    if request.method == "POST":
        try:
            erase_on_request(document, author=request.user, with_copies="copies" in request.POST)
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, "The document is deleted.")
            return redirect("documents")
    doomed = erased_with(document)
    copies = sent_separately(document) & visible_documents(request.user)
    context = {
        "document": document,
        "others": sum(each not in (document, *wholes_of(document)) for each in doomed),
        "copies": copies.select_related("batch").order_by("pk"),
        "is_learned": any(versions_taught_by(each).exists() for each in doomed),
        "unmatched": document.batch.unmatched.count(),
    }
    return render(request, "erasure/erase.html", context)


@allow(MANAGERS)
def retention(request: SignedInRequest) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = RetentionForm(data, initial={"days": retention_days()})
    due = 0
    if form.is_valid():
        if request.user.type_limit:
            raise PermissionDenied
        days = form.cleaned_data["days"]
        due = expired(days).count() if days else 0
        if not due or request.POST.get("confirmed") == str(days):
            set_retention(days, author=request.user)
            messages.success(request, "The retention period is saved.")
            return redirect("retention")
    else:
        days = retention_days()
    held = held_back(days, visible_documents(request.user)) if days else {}
    return render(request, "erasure/retention.html", {"form": form, "due": due, "held": held})
