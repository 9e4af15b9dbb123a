"""The admin's pages for people. They join accounts to document types, so they live above both."""

from typing import Any
from uuid import uuid4

from allauth.mfa.utils import is_mfa_enabled
from allauth.socialaccount.models import SocialAccount
from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import ADMINS, SignedInRequest, allow
from accounts.changes import log_change
from accounts.forms import PASSWORD_HELP, USERNAME_HELP
from accounts.models import Role, User
from accounts.sign_in.second_factor import remove_second_factors
from accounts.tokens import end_access
from documents.models import DocumentType


def _type_choices() -> list[tuple[str, str]]:
    types = DocumentType.objects.select_related("current").order_by("name")
    return [(kind.name, kind.schema.title) for kind in types]


class TypeLimitField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        super().__init__(choices=_type_choices, required=False, **options)


class PersonForm(forms.ModelForm):
    only_types = TypeLimitField(
        label="Limit to these document types",
        help_text="With none ticked, they see every type. An admin always does.",
    )
    new_password = forms.CharField(
        label="Password",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        required=False,
        strip=False,
    )
    remove_second_factors = forms.BooleanField(
        label="Remove their second factors",
        help_text="For someone who has lost their phone or key.",
        required=False,
    )

    class Meta:
        model = User
        fields = ["username", "email", "role", "only_types", "is_active"]
        labels = {"is_active": "May sign in and use tokens"}
        help_texts = {
            "username": USERNAME_HELP,
            "email": "For reports, reminders and a forgotten password.",
            "is_active": "Unticking this revokes their tokens and ends their sessions.",
            "role": "Uploaders send batches and see only their own. Reviewers check documents. "
            "Managers do both, define types and read reports. Admins also manage people.",
        }

    field_order = ["username", "new_password"]

    def __init__(self, *args: Any, author: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.author = author
        if not (self.instance.pk and is_mfa_enabled(self.instance)):
            del self.fields["remove_second_factors"]
        self.fields["new_password"].help_text = (
            f"{PASSWORD_HELP} Leave empty to keep the current one."
            if self.instance.pk
            else f"{PASSWORD_HELP} Leave empty for a program that only uses a token."
        )

    def validate_unique(self) -> None:
        """The constraint on names in any case says so already."""

    def clean_new_password(self) -> str:
        if password := self.cleaned_data["new_password"]:
            validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password

    def clean(self) -> None:
        super().clean()
        stays_admin = self.cleaned_data.get("role") == Role.ADMIN and self.cleaned_data["is_active"]
        if self.instance.pk == self.author.pk and not stays_admin:
            raise forms.ValidationError(
                "You cannot remove your own admin access. Ask another admin."
            )

    @transaction.atomic
    def apply(self) -> User:
        person = self.save(commit=False)
        verb = "Changed" if person.pk else "Added"
        password = self.cleaned_data["new_password"]
        if password or not person.pk:
            person.set_password(password or None)
        person.role_is_mapped &= "role" not in self.changed_data
        person.save()
        if self.cleaned_data.get("remove_second_factors"):
            remove_second_factors(person, author=self.author)
        if not person.is_active:
            end_access(person)
        facts = [person.role or "no role", f"types: {', '.join(person.only_types) or 'all'}"]
        facts += ["new password"] * bool(password) + ["deactivated"] * (not person.is_active)
        log_change(self.author, f"{verb} the user {person} ({'; '.join(facts)})")
        return person


@allow(ADMINS)
def people(request: SignedInRequest) -> HttpResponse:
    return render(
        request, "people.html", {"people": User.objects.order_by("-is_active", "username")}
    )


@allow(ADMINS)
def add_person(request: SignedInRequest) -> HttpResponse:
    return _person_page(request, User(role=Role.REVIEWER))


@allow(ADMINS)
def edit_person(request: SignedInRequest, pk: int) -> HttpResponse:
    return _person_page(request, get_object_or_404(User, pk=pk))


def _person_page(request: SignedInRequest, person: User) -> HttpResponse:
    # A form writes on its instance even when it is refused, and the heading must not follow.
    saved_name = person.username
    form = PersonForm(request.POST or None, instance=person, author=request.user)
    if form.is_valid():
        if form.apply() == request.user:
            update_session_auth_hash(request, person)
        if person.has_usable_password() or SocialAccount.objects.filter(user=person).exists():
            messages.success(request, f"Saved {person}.")
        else:
            messages.warning(request, f"Saved {person}, who has no password and cannot sign in.")
        return redirect("people")
    return render(
        request, "person.html", {"form": form, "person": person, "name": saved_name, "nonce": uuid4}
    )
