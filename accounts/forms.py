from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, PasswordChangeForm

from accounts.models import MOST_TOKEN_DAYS, User

USERNAME_HELP = "One word, such as maria.lopez, or an email address."
PASSWORD_HELP = "At least 8 characters, and not a common password."


class FirstAdminForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": USERNAME_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class OwnPasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # It is the second form on its page.
        del self.fields["old_password"].widget.attrs["autofocus"]
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class OwnEmailForm(forms.ModelForm):
    """It takes the password, since whoever holds the address can reset that."""

    current = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)

    class Meta:
        model = User
        fields = ["email"]
        help_texts = {"email": "For reports, reminders and a forgotten password."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.has_usable_password():
            del self.fields["current"]

    def clean_current(self) -> None:
        if not self.instance.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("That is not your password.")


class TokenForm(forms.Form):
    label = forms.CharField(max_length=100, required=False)
    days = forms.IntegerField(min_value=1, max_value=MOST_TOKEN_DAYS, required=False)
    request = forms.UUIDField(required=False)
