"""Connecting models, in the browser or by settings, and choosing the types that use them."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import QuerySet

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Refused
from documents.models import DocumentType
from extraction.language_models.asking import json_in, paid_call
from extraction.language_models.clients import ModelFailed, Question
from extraction.language_models.models import LanguageModel, LanguageModelUse, Provider, When

FROM_SETTINGS = "default"
_USUAL_URLS = {
    Provider.OPENAI: "https://api.openai.com/v1",
    Provider.ANTHROPIC: "https://api.anthropic.com",
}
_CITY = {
    "type": "object",
    "properties": {"city": {"type": "string"}},
    "required": ["city"],
    "additionalProperties": False,
}


class ServiceAddress(URLValidator):
    """Allows a host with no dot in it, as a container's name is."""

    regex = r"https?://[^\s/?#@]+(?:/[^\s?#]*)?\Z"


class LanguageModelForm(forms.ModelForm):
    url = forms.CharField(
        label="Address",
        required=False,
        max_length=500,
        validators=[ServiceAddress(["http", "https"])],
        help_text="Such as http://localhost:11434/v1. Empty means OpenAI's or Anthropic's own.",
    )
    key = forms.CharField(
        label="API key",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="It is stored encrypted and never shown again. Leave it empty to keep it.",
    )

    class Meta:
        model = LanguageModel
        fields = [
            *("name", "provider", "url", "model", "key", "images"),
            *("input_price", "output_price", "monthly_budget", "piece_characters", "reply_tokens"),
        ]
        labels = {
            "provider": "API",
            "images": "The model sees pictures: send the pages as pictures too",
            "input_price": "Price of a million input tokens",
            "output_price": "Price of a million output tokens",
            "monthly_budget": "Budget for a month",
            "piece_characters": "Most characters of a document in one question",
            "reply_tokens": "Most tokens in one answer",
        }
        help_texts = {
            "name": "Your own name for it. What is learned about its values goes by this name.",
            "model": "As the service calls it.",
            "monthly_budget": "Past it, the engine works alone. Empty is no limit.",
        }

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name in ("input_price", "output_price", "monthly_budget"):
            if amount := self.initial.get(name):
                self.initial[name] = f"{amount:.6f}".rstrip("0").rstrip(".")
            elif amount is not None:
                self.initial[name] = 0

    def clean(self) -> dict[str, Any]:
        given, saved = self.cleaned_data, self.instance
        given["url"] = given.get("url") or _USUAL_URLS.get(given.get("provider", ""), "")
        if not given.get("key", "").isascii():
            self.add_error("key", "A key has only ASCII characters.")
        elif not given.get("key") and saved.key:
            given["key"] = saved.key
            # Or whoever may edit this could have the key sent to an address of their own.
            if given["url"] != saved.url:
                self.add_error("key", "Enter the key again for a new address.")
        return given


def connected_models() -> QuerySet[LanguageModel]:
    """All of them, with the one that the settings describe as they now do."""
    configured = LanguageModel.objects.filter(from_settings=True)
    if not settings.LANGUAGE_MODEL:
        if configured.exists():
            configured.delete()
        return LanguageModel.objects.all()
    fields = LanguageModelForm.base_fields
    defaults = {name: field.initial for name, field in fields.items()}
    given = defaults | settings.LANGUAGE_MODEL | {"name": FROM_SETTINGS}
    given["images"] = str(given["images"]).lower() in ("1", "true", "yes", "on")
    model = configured.first() or LanguageModel(from_settings=True)
    model.key = ""
    form = LanguageModelForm(given, instance=model)
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refused(f"TOUCHPOINT_LLM_{name.upper()} cannot be used: {errors[0]}")
    form.save()
    return LanguageModel.objects.all()


def up_to_date(model: LanguageModel) -> LanguageModel:
    """Raises ModelFailed where the settings that it came from no longer describe a model."""
    if not model.from_settings:
        return model
    try:
        return connected_models().get(pk=model.pk)
    except (Refused, LanguageModel.DoesNotExist):
        raise ModelFailed("its settings are gone or wrong") from None


def try_out(model: LanguageModel) -> str:
    """Ask about an invented line, and say what that took. Raises ModelFailed."""
    reply = paid_call(
        model, Question("Answer in JSON: which city is named?", "Sent from Lisbon.", _CITY)
    )
    if "city" not in json_in(reply):
        raise ModelFailed("its answer does not follow the JSON Schema that was sent")
    tokens = reply.input_tokens + reply.output_tokens
    return f"It answered in {reply.seconds:.1f} s, and took {tokens} tokens."


@transaction.atomic
def choose_use(
    document_type: DocumentType, model: LanguageModel | None, when: str, *, author: User | None
) -> None:
    """With no model, or a `when` of "never", the type's documents are sent nowhere."""
    own = LanguageModelUse.objects.filter(document_type=document_type)
    if model is None or when not in When.values:
        changed, told = own.delete()[0] > 0, "no language model"
    else:
        changed, told = (
            not own.filter(language_model=model, when=when).exists(),
            f"the language model {model} ({when})",
        )
        own.update_or_create(
            document_type=document_type, defaults={"language_model": model, "when": when}
        )
    if changed and author:
        log_change(author, f"Set the document type {document_type} to use {told}")
