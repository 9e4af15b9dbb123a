"""Pages for connecting models, choosing their use, comparing them and drafting a type."""

from contextlib import closing, suppress
from itertools import islice

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import ADMINS, MANAGERS, SignedInRequest, allow
from accounts.changes import log_change
from documents.errors import Refused
from documents.views.types import type_form
from documents.visibility import visible_types
from extraction.language_models import comparing, drafting
from extraction.language_models.clients import ModelFailed
from extraction.language_models.connections import (
    LanguageModelForm,
    choose_use,
    connected_models,
    try_out,
)
from extraction.language_models.models import (
    ChoiceComparison,
    LanguageModel,
    LanguageModelUse,
    When,
)
from reading.media import format_of, identify
from reading.pages import Page, UnreadableFile
from scoring.schema import dump_schema

SAMPLE_PAGES = 3


class UseForm(forms.Form):
    when = forms.ChoiceField(choices=[("never", "Never"), *When.choices])
    language_model = forms.ModelChoiceField(LanguageModel.objects.all(), empty_label=None)


class ComparisonForm(forms.Form):
    batch: forms.ModelChoiceField = forms.ModelChoiceField(None, label="Test set", empty_label=None)
    language_models = forms.ModelMultipleChoiceField(
        LanguageModel.objects.all(),
        label="Send its documents to",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one model."},
    )

    def __init__(self, request: SignedInRequest) -> None:
        super().__init__(request.POST if "compare" in request.POST else None)
        self.fields["batch"].queryset = comparing.comparable_batches(request.user)  # type: ignore[attr-defined]


class SampleForm(forms.Form):
    sample = forms.FileField(label="A sample document")
    language_model = forms.ModelChoiceField(
        LanguageModel.objects.all(),
        required=False,
        label="Draft it with",
        empty_label="The page's own labels and tables",
        help_text="Choosing a model sends it the sample's text.",
    )


@allow(MANAGERS)
def overview(request: SignedInRequest) -> HttpResponse:
    try:
        connected_models()
    except Refused as refusal:
        messages.error(request, str(refusal))
    uses = {use.pk: use for use in LanguageModelUse.objects.all()}
    saving, rows = "save" in request.POST, []
    for kind in (each for each in visible_types(request.user) if each.schema.fields):
        use = uses.get(kind.pk)
        initial = {"when": use.when, "language_model": use.language_model_id} if use else {}
        is_sent = saving and request.POST["save"] == kind.name
        form = UseForm(request.POST if is_sent else None, initial=initial, auto_id=False)
        if form.is_valid():
            choose_use(
                kind,
                form.cleaned_data["language_model"],
                form.cleaned_data["when"],
                author=request.user,
            )
            messages.success(request, f"Saved for {kind.schema.title}.")
            return redirect("language-models")
        rows.append((kind, form))
    comparison = ComparisonForm(request)
    if comparison.is_valid():
        given = comparison.cleaned_data
        try:
            started = comparing.start_comparison(
                given["batch"], given["language_models"], author=request.user
            )
            return redirect("language-model-comparison", started.pk)
        except Refused as refusal:
            comparison.add_error(None, str(refusal))
    batches = comparing.comparable_batches(request.user)
    context = {
        "models": LanguageModel.objects.annotate(
            documents=Count("calls__document", distinct=True),
            tokens=Sum("calls__input_tokens") + Sum("calls__output_tokens"),
        ).order_by("name"),
        "is_admin": request.user.role in ADMINS,
        "rows": rows,
        "form": comparison,
        "has_test_sets": batches.exists(),
        "comparisons": ChoiceComparison.objects.filter(batch__in=batches)
        .select_related("batch")
        .order_by("-pk")[:10],
    }
    return render(request, "language_models/overview.html", context)


@allow(ADMINS)
def connection(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    model = get_object_or_404(LanguageModel, pk=pk) if pk else LanguageModel()
    is_editable = not model.from_settings
    if "remove" in request.POST and pk and is_editable:
        model.delete()
        log_change(request.user, f"Removed the language model {model}")
        return redirect("language-models")
    form = LanguageModelForm(request.POST if request.POST and is_editable else None, instance=model)
    if form.is_valid():
        form.save()
        log_change(request.user, f"Connected the language model {model} at {model.url}")
    if form.is_valid() or (request.POST and not is_editable):
        try:
            messages.success(request, f"{model} works. {try_out(model)}")
        except ModelFailed as error:
            messages.error(request, f"{model} is saved, but does not work: {error}.")
            return redirect("language-model", model.pk)
        return redirect("language-models")
    return render(request, "language_models/connection.html", {"form": form, "model": model})


@allow(MANAGERS)
def draft_type(request: SignedInRequest) -> HttpResponse:
    with suppress(Refused):
        connected_models()
    form = SampleForm(*(request.POST, request.FILES) if request.method == "POST" else ())
    if not LanguageModel.objects.exists():
        del form.fields["language_model"]
    if form.is_valid():
        file = form.cleaned_data["sample"]
        try:
            settings.LIMITS.check_size(file.size)
            pages = _first_pages(file.read(), file.name)
        except UnreadableFile as error:
            form.add_error("sample", f"{file.name}: {error}")
        else:
            return _drafted(request, pages, form.cleaned_data.get("language_model"))
    return render(request, "language_models/sample.html", {"form": form})


def _drafted(
    request: SignedInRequest, pages: list[Page], model: LanguageModel | None
) -> HttpResponse:
    try:
        draft = (
            drafting.draft_by_model(pages, model) if model else drafting.draft_from_labels(pages)
        )
    except ModelFailed as error:
        messages.warning(
            request, f"{model} gave no draft: {error}. This one is from the page's labels."
        )
        draft = drafting.draft_from_labels(pages)
    schema, values = drafting.as_type(draft)
    if not schema.fields:
        messages.warning(
            request, "No labels or tables were found in the sample. Add the fields yourself."
        )
    return type_form(request, dump_schema(schema), None, values)


def _first_pages(content: bytes, name: str) -> list[Page]:
    with closing(format_of(identify(content, name)).read(content, settings.LIMITS)) as pages:
        return [page for page, _ in islice(pages, SAMPLE_PAGES)]
