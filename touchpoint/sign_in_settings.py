"""The admin's pages for sign-in. Mappings name document types, so they live above both."""

import re
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts.access import ADMINS, SignedInRequest, allow
from accounts.changes import log_change
from accounts.models import GroupMapping, IdentityProvider
from accounts.sign_in import second_factor
from accounts.sign_in.passwords import resets_by_email
from accounts.sign_in.providers import answers
from touchpoint.people import TypeLimitField


class ProviderForm(forms.ModelForm):
    client_secret = forms.CharField(
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="It is stored encrypted, and never shown again.",
    )

    class Meta:
        model = IdentityProvider
        fields = ("name", "issuer", "client_id", "client_secret", "groups_claim")
        help_texts = {
            "name": "For the button on the sign-in page.",
            "issuer": "Such as https://accounts.google.com. It is fixed once anyone signs in.",
            "groups_claim": "Google has no groups: use hd for a domain, or email for a person.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            # Another issuer's subjects would open these people's accounts.
            signed_in = SocialAccount.objects.filter(provider=str(self.instance.pk))
            self.fields["issuer"].disabled = signed_in.exists()
        if self.instance.client_secret:
            self.fields["client_secret"].required = False
            self.fields["client_secret"].help_text = "One is stored. Leave this empty to keep it."

    def clean_client_secret(self) -> str:
        given = self.cleaned_data["client_secret"]
        if not given and "issuer" in self.changed_data:
            raise forms.ValidationError("Enter it again for this issuer.")
        return given or self.instance.client_secret

    def clean_issuer(self) -> str:
        issuer = self.cleaned_data["issuer"]
        if not re.match(r"https://\w|http://(localhost|127\.0\.0\.1)(:\d+)?(/|$)", issuer):
            raise forms.ValidationError("The address must start with https://.")
        return issuer


class MappingForm(forms.ModelForm):
    only_types = TypeLimitField()

    class Meta:
        model = GroupMapping
        fields = ("group", "role", "only_types")


Mappings: Any = forms.inlineformset_factory(IdentityProvider, GroupMapping, MappingForm, extra=3)


@allow(ADMINS)
def sign_in_settings(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        second_factor.set_required("required" in request.POST, author=request.user)
        messages.success(request, "Saved.")
        return redirect("sign-in-settings")
    context = {
        "providers": IdentityProvider.objects.order_by("pk"),
        "required": second_factor.is_required(),
        "resets_by_email": resets_by_email(),
    }
    return render(request, "sign_in_settings.html", context)


@allow(ADMINS)
def provider_page(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    provider = get_object_or_404(IdentityProvider, pk=pk) if pk else IdentityProvider()
    if pk and "delete" in request.POST:
        with transaction.atomic():
            SocialAccount.objects.filter(provider=str(pk)).delete()
            log_change(request.user, f"Deleted the sign-in provider {provider}")
            provider.delete()
        return redirect("sign-in-settings")
    form, mappings = (
        kind(request.POST or None, instance=provider) for kind in (ProviderForm, Mappings)
    )
    if form.is_valid() and mappings.is_valid():
        with transaction.atomic():
            form.save()
            mappings.save()
            told = ", ".join(f"{each.group}: {each.role}" for each in provider.mappings.all())
            log_change(
                request.user, f"Saved the sign-in provider {provider} (groups: {told or 'none'})"
            )
        if answers(request, provider):
            messages.success(request, f"Saved {provider}, and its issuer answers.")
        else:
            problem = "no OpenID Connect provider answers at its issuer"
            messages.error(request, f"{provider} is saved, but {problem}. Check the address.")
        return redirect("provider", provider.pk)
    callback = pk and request.build_absolute_uri(reverse("openid_connect_callback", args=[pk]))
    return render(
        request, "provider.html", {"form": form, "mappings": mappings, "callback": callback}
    )
