"""The company that receives the documents, which is then never taken for their supplier."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.access import MANAGERS, SignedInRequest, allow
from accounts.changes import log_change
from extraction.models import CompanyProfile, ExtractionContext


class LinesField(forms.CharField):
    def __init__(self, label: str, help_text: str = "") -> None:
        widget = forms.Textarea({"rows": 3})
        super().__init__(
            label=label, help_text=help_text, required=False, max_length=5000, widget=widget
        )

    def prepare_value(self, value: list[str] | str | None) -> str | None:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: str | None) -> list[str]:
        lines = (line.strip() for line in super().clean(value).splitlines())
        return list(dict.fromkeys(filter(None, lines)))


class CompanyForm(forms.ModelForm):
    names = LinesField("Names", "One to a line, with trading names and subsidiaries.")
    tax_ids = LinesField("Tax IDs")
    accounts = LinesField("Bank accounts", "A direct debit prints yours on the supplier's invoice.")

    class Meta:
        model = CompanyProfile
        fields = ("names", "tax_ids", "accounts")


@allow(MANAGERS)
def company_page(request: SignedInRequest) -> HttpResponse:
    profile = CompanyProfile.objects.first() or CompanyProfile(pk=1)
    form = CompanyForm(request.POST if request.method == "POST" else None, instance=profile)
    if form.is_valid():
        if request.user.type_limit:
            raise PermissionDenied
        with transaction.atomic():
            form.save()
            # Values that were made under no definition count as stale, and are made again.
            ExtractionContext.objects.filter(document__machine_fixed_at=None).update(
                definition=None
            )
            log_change(request.user, "Changed the company's names, tax IDs or accounts")
        messages.success(request, "Your company is saved.")
        return redirect("company")
    return render(request, "extraction/company.html", {"form": form})
