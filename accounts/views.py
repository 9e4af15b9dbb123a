"""The first admin, and a person's own password and tokens."""

from uuid import uuid4

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import first_admin, tokens
from accounts.access import ADMINS, EVERYONE, SignedInRequest, allow, public
from accounts.changes import log_change
from accounts.forms import FirstAdminForm, OwnEmailForm, OwnPasswordForm, TokenForm
from accounts.models import Change, IdentityProvider, Role, Token, User


@public
@transaction.atomic
def setup(request: HttpRequest, code: str) -> HttpResponse:
    if not first_admin.is_setup_code(code):
        raise Http404
    if first_admin.admin_exists():
        return render(request, "accounts/setup_used.html", status=404)
    form = FirstAdminForm(request.POST or None, instance=User(role=Role.ADMIN))
    if form.is_valid():
        admin = form.save()
        log_change(admin, f"Created the first admin, {admin}")
        login(request, admin)
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@allow(EVERYONE)
@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    is_email = "email" in request.POST
    email_form = OwnEmailForm(request.POST if is_email else None, instance=request.user)
    if email_form.is_valid():
        email_form.save()
        messages.success(request, "Your email address is saved.")
        return redirect("account")
    form = OwnPasswordForm(request.user, None if is_email else request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return render(
        request,
        "accounts/account.html",
        {
            "form": form,
            "person": request.user,
            "nonce": uuid4,
            "email_form": email_form,
            "has_providers": IdentityProvider.objects.exists,
        },
    )


@allow(EVERYONE)
@require_POST
@never_cache
def new_token(request: SignedInRequest, pk: int) -> HttpResponse:
    people = User.objects.all()
    if request.user.role != Role.ADMIN:
        people = people.filter(pk=request.user.pk)
    person = get_object_or_404(people, pk=pk)
    form = TokenForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    try:
        secret = tokens.issue_token(person, author=request.user, **form.cleaned_data)
    except IntegrityError:
        secret = ""
    return render(request, "accounts/new_token.html", {"secret": secret, "person": person})


@allow(EVERYONE)
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    visible = Token.objects if request.user.role == Role.ADMIN else request.user.tokens
    token = get_object_or_404(visible.all(), pk=pk)
    tokens.revoke_token(token, author=request.user)
    messages.success(request, "The token is revoked.")
    if token.user == request.user:
        return redirect("account")
    return redirect("edit-person", token.user_id)


@allow(ADMINS)
def changes(request: SignedInRequest) -> HttpResponse:
    log = Change.objects.select_related("author").order_by("-pk")
    page = Paginator(log, 100).get_page(request.GET.get("page"))
    return render(request, "accounts/changes.html", {"page": page})
