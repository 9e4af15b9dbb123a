from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.errors import Refused
from documents.visibility import visible_documents
from workflow.erasure.erasing import copies_of, erase_on_request
from workflow.erasure.retention import expired, retention_days, set_retention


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
            erase_on_request(document, author=request.user)
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, "The document is deleted.")
            return redirect("documents")
    others = copies_of(document).exclude(pk=pk).count()
    return render(request, "erasure/erase.html", {"document": document, "others": others})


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
    return render(request, "erasure/retention.html", {"form": form, "due": due})
