"""Pages for connecting mailboxes and watched folders."""

import secrets
from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from accounts.access import ADMINS, SignedInRequest, allow
from accounts.changes import log_change
from workflow.inboxes import oauth
from workflow.inboxes.arrivals import InboxFailed
from workflow.inboxes.folders import location_of, waiting_files
from workflow.inboxes.forms import MailboxForm, MailRuleFormSet, WatchedFolderForm
from workflow.inboxes.mail import count_waiting
from workflow.models import Inbox, Mailbox, WatchedFolder

_PENDING_SIGN_IN = "mailbox sign-in"


@allow(ADMINS)
def inbox_list(request: SignedInRequest) -> HttpResponse:
    inboxes = [*Mailbox.objects.order_by("name"), *WatchedFolder.objects.order_by("name")]
    return render(request, "inboxes/list.html", {"inboxes": inboxes})


@allow(ADMINS)
def mailbox_page(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    mailbox = get_object_or_404(Mailbox, pk=pk) if pk else Mailbox(created_by=request.user)
    if pk and "remove" in request.POST:
        return _remove(request, mailbox)
    data = request.POST if request.method == "POST" else None
    form, rules = MailboxForm(data, instance=mailbox), MailRuleFormSet(data, instance=mailbox)
    if form.is_valid() and rules.is_valid():
        with transaction.atomic():
            mailbox.next_check_at = timezone.now()
            form.save_with(rules)
            log_change(request.user, f"{'Changed' if pk else 'Added'} the mailbox {mailbox}")
        return _test(request, mailbox)
    context = {"form": form, "rules": rules, "inbox": mailbox, "redirect_uri": _callback(request)}
    return render(request, "inboxes/mailbox.html", context)


@allow(ADMINS)
def folder_page(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    folder = (
        get_object_or_404(WatchedFolder, pk=pk) if pk else WatchedFolder(created_by=request.user)
    )
    if pk and "remove" in request.POST:
        return _remove(request, folder)
    form = WatchedFolderForm(request.POST if request.method == "POST" else None, instance=folder)
    if form.is_valid():
        with transaction.atomic():
            folder.next_check_at = timezone.now()
            form.save()
            log_change(request.user, f"{'Changed' if pk else 'Added'} the watched folder {folder}")
        # The test says so if this fails.
        with suppress(OSError):
            location_of(folder).mkdir(parents=True, exist_ok=True)
        return _test(request, folder)
    return render(request, "inboxes/folder.html", {"form": form, "inbox": folder})


@allow(ADMINS)
def begin_sign_in(request: SignedInRequest, pk: int) -> HttpResponse:
    mailbox = get_object_or_404(Mailbox, pk=pk, sign_in__in=oauth.PROVIDERS)
    state, verifier = secrets.token_urlsafe(), secrets.token_urlsafe(48)
    request.session[_PENDING_SIGN_IN] = [pk, state, verifier]
    url = oauth.authorization_url(mailbox, _callback(request), state=state, verifier=verifier)
    return redirect(url)


@allow(ADMINS)
def finish_sign_in(request: SignedInRequest) -> HttpResponse:
    pk, state, verifier = request.session.pop(_PENDING_SIGN_IN, (None, "", ""))
    if not state or request.GET.get("state") != state:
        messages.error(request, "That sign-in was not begun here, or is used up. Begin again.")
        return redirect("inboxes")
    mailbox = get_object_or_404(Mailbox, pk=pk, sign_in__in=oauth.PROVIDERS)
    try:
        if not (code := request.GET.get("code")):
            raise InboxFailed(f"The sign-in did not finish ({request.GET.get('error', '')[:60]}).")
        oauth.redeem_code(mailbox, _callback(request), code=code, verifier=verifier)
    except InboxFailed as failure:
        messages.error(request, str(failure))
        return redirect(mailbox)
    log_change(request.user, f"Signed in to the mailbox {mailbox}")
    return _test(request, mailbox)


def _test(request: SignedInRequest, inbox: Mailbox | WatchedFolder) -> HttpResponse:
    problem = ""
    try:
        if isinstance(inbox, Mailbox):
            found = f"Messages to look at: {count_waiting(inbox):,}."
        else:
            found = f"Files waiting: {len(waiting_files(inbox)):,}."
        messages.success(request, f"Saved, and the connection works. {found}")
    except InboxFailed as failure:
        problem = str(failure)
    now = timezone.now()
    type(inbox).objects.filter(pk=inbox.pk).update(
        problem=problem, checked_at=now, next_check_at=now
    )
    return redirect(inbox)


@transaction.atomic
def _remove(request: SignedInRequest, inbox: Inbox) -> HttpResponse:
    log_change(request.user, f"Removed the {inbox._meta.verbose_name} {inbox}")
    messages.success(request, f"{inbox} is removed. The documents that came through it stay.")
    inbox.delete()
    return redirect("inboxes")


def _callback(request: SignedInRequest) -> str:
    path = reverse("mailbox-signed-in")
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
