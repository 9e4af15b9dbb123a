"""The Webhooks pages."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, SignedInRequest, allow
from delivery import webhooks
from delivery.models import MessageStatus, Webhook
from documents.errors import Refused
from documents.visibility import visible_types


class WebhookForm(forms.ModelForm):
    document_types = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, help_text="Tick none for every type."
    )

    class Meta:
        model = Webhook
        fields = ("url", "document_types", "layout", "allow_private", "is_active")
        widgets = {"url": forms.URLInput(attrs={"placeholder": "https://example.com/hook"})}
        labels = {"allow_private": "Allow private addresses", "is_active": "Active"}
        help_texts = {
            "layout": "With an export layout, messages hold its rows in place of the fields.",
            "allow_private": "Needed for a system on this machine or inside your own network.",
            "is_active": "While it is paused, messages are kept. They go when it is active again.",
        }

    def __init__(self, request: SignedInRequest, instance: Webhook) -> None:
        super().__init__(request.POST if request.method == "POST" else None, instance=instance)
        types: Any = self.fields["document_types"]
        types.choices = [(kind.name, kind.schema.title) for kind in visible_types(request.user)]


@allow(ADMINS)
def webhook_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "delivery/webhooks.html", {"webhooks": webhooks.with_counts()})


@allow(ADMINS)
def webhook_form(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    webhook = Webhook() if pk is None else get_object_or_404(Webhook, pk=pk)
    form = WebhookForm(request, webhook)
    if form.is_valid():
        try:
            webhooks.save(webhook, request.user)
        except Refused as error:
            form.add_error("url", str(error))
        else:
            return redirect("webhook", webhook.pk)
    return render(request, "delivery/webhook_form.html", {"form": form, "webhook": webhook})


@allow(ADMINS)
def webhook_log(request: SignedInRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(webhooks.with_counts(), pk=pk)
    status = request.GET.get("status", "")
    log = webhooks.log_of(webhook, status if status in MessageStatus.values else "")
    page = Paginator(log, 50).get_page(request.GET.get("page"))
    context = {"webhook": webhook, "page": page, "status": status}
    return render(request, "delivery/webhook.html", context)


@allow(ADMINS)
@require_POST
def delete_webhook(request: SignedInRequest, pk: int) -> HttpResponse:
    webhooks.delete(get_object_or_404(Webhook, pk=pk), request.user)
    return redirect("webhooks")
