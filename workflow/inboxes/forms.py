from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings

from documents.models import DocumentType
from workflow.inboxes.folders import TAKEN
from workflow.models import Mailbox, MailRule, WatchedFolder

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HOW_TAKEN = ("document_type", "priority", "split", "is_active")
_LABELS = {"split": "Cut files into their documents", "is_active": "Active"}
# A stored secret is sent to no other place than it was entered for.
_BOUND_TO = {
    "password": {"sign_in", "host", "port", "security", "username"},
    "client_secret": {"sign_in", "client_id"},
}
_NEW_ACCOUNT = {"sign_in", "username", "host", "tenant", "client_id"}


class TypeChoiceField(forms.ModelChoiceField):
    def __init__(self, empty_label: str) -> None:
        types = DocumentType.objects.select_related("current").order_by("name")
        super().__init__(types, required=False, empty_label=empty_label)

    def label_from_instance(self, kind: Any) -> str:
        return kind.schema.title


def _secret_field(label: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, required=False, strip=False, max_length=2000, widget=widget)


class MailboxForm(forms.ModelForm):
    document_type = TypeChoiceField("Sort them automatically")
    password = _secret_field("Password")
    client_secret = _secret_field("Client secret")
    port = forms.IntegerField(
        min_value=1, max_value=65535, required=False, help_text="Empty: the usual one."
    )

    class Meta:
        model = Mailbox
        fields = (
            *("name", "sign_in", "username", "host", "security", "port", "password"),
            *("tenant", "client_id", "client_secret", "folder", "move_to", "since", *_HOW_TAKEN),
        )
        labels = _LABELS | {
            "sign_in": "Kind",
            "username": "Address or user name",
            "host": "Server",
            "tenant": "Tenant ID",
            "client_id": "Client ID",
            "folder": "Take messages from the folder",
            "move_to": "Then move them to the folder",
            "since": "Of those already there, take the ones received since",
        }
        help_texts = {"move_to": "Empty: mark them as read, and leave them. None is ever deleted."}
        widgets = {"since": forms.DateInput({"type": "date"})}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["since"].show_hidden_initial = False
        for name in _BOUND_TO:
            if self.initial.pop(name, None):
                self.fields[name].help_text = "One is stored. Leave this empty to keep it."

    def clean(self) -> dict[str, Any]:
        super().clean()
        given = self.cleaned_data
        has_password = given.get("sign_in") == Mailbox.SignIn.PASSWORD
        secret, unused = ("password", "client_secret")[:: 1 if has_password else -1]
        given[unused] = ""
        if not given.get(secret) and not _BOUND_TO[secret] & set(self.changed_data):
            given[secret] = getattr(self.instance, secret)
        for name in (secret, "host" if has_password else "client_id"):
            if not given.get(name) and name not in self.errors:
                is_stale = name == secret and getattr(self.instance, name)
                self.add_error(
                    name, "Enter it again for this account." if is_stale else "Enter this."
                )
        if not has_password:
            given["security"] = Mailbox.Security.TLS
        elif given.get("security") == Mailbox.Security.NONE and given.get("host") not in _LOOPBACK:
            self.add_error("security", "The password would cross the network unencrypted.")
        if (
            given.get("move_to")
            and given["move_to"].casefold() == given.get("folder", "").casefold()
        ):
            self.add_error("move_to", "Name another folder than the one that they come from.")
        for name in ("username", "password", "folder", "move_to"):
            if any(char in given.get(name, "") for char in "\r\n\x01"):
                self.add_error(name, "This holds a line break or a control character.")
        return given

    def save_with(self, rules: forms.BaseInlineFormSet) -> Mailbox:
        """Saves only what the form sets, since a worker may be writing the rest."""
        mailbox, changed = self.instance, set(self.changed_data)
        columns = [*self.fields, "next_check_at"]
        if changed & _NEW_ACCOUNT:
            mailbox.refresh_token = mailbox.access_token = ""
            columns += ["refresh_token", "access_token"]
        if changed & {*_NEW_ACCOUNT, "folder", "since"} or rules.has_changed():
            # Messages that were passed over may be wanted now.
            mailbox.revision, mailbox.uid_validity = mailbox.revision + 1, None
            columns += ["revision", "uid_validity"]
        mailbox.save(update_fields=columns if mailbox.pk else None)
        rules.save()
        return mailbox


class MailRuleForm(forms.ModelForm):
    document_type = TypeChoiceField("As above")

    class Meta:
        model = MailRule
        fields = ("sender", "subject", "document_type", "priority", "ignore")

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        priority: Any = self.fields["priority"]
        priority.choices = [("", "As above"), *priority.choices[1:]]
        for name in self.fields:
            self.fields[name].widget.attrs["aria-label"] = f"Rule's {self[name].label.lower()}"


MailRuleFormSet = forms.inlineformset_factory(Mailbox, MailRule, MailRuleForm, extra=2, max_num=200)


class WatchedFolderForm(forms.ModelForm):
    document_type = TypeChoiceField("Sort them automatically")

    class Meta:
        model = WatchedFolder
        fields = ("name", "path", *_HOW_TAKEN)
        labels = _LABELS | {"path": "Folder"}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["path"].help_text = f"A folder inside {settings.WATCH_ROOT}, such as scanner."

    def clean_path(self) -> str:
        root = Path(settings.WATCH_ROOT).resolve()
        try:
            path = (root / self.cleaned_data["path"]).resolve().relative_to(root)
        except ValueError:
            raise forms.ValidationError(
                f"It has to be inside {root}. The setting TOUCHPOINT_WATCH_ROOT moves that."
            ) from None
        if TAKEN in path.parts:
            raise forms.ValidationError(f"Files that were taken go to folders named “{TAKEN}”.")
        for other in WatchedFolder.objects.exclude(pk=self.instance.pk):
            if path.is_relative_to(other.path) or Path(other.path).is_relative_to(path):
                raise forms.ValidationError(f"{other} watches some of the same files.")
        return str(path)
