import pytest
from babel import Locale

from scoring.languages import LANGUAGES, pattern, section
from scoring.parsing.characters import fold_accents

SECTIONS = ("labels", "other_labels", "columns", "words", "patterns", "field_names", "topics")
REQUIRED = "bg cs da de el en es et fi fr ga hr hu it lt lv mt nl pl pt ro sk sl sv tr nb ja zh"


@pytest.mark.parametrize("language", REQUIRED.split())
def test_a_language_can_name_the_parts_of_an_invoice(language):
    labels = "supplier buyer document_number issue_date due_date subtotal tax total amount_due"

    assert section("labels", language).keys() >= set(labels.split())
    assert section("words", language).keys() >= {"invoice", "credit_note", "tax", "legal_forms"}
    assert section("columns", language).keys() >= {"description", "quantity", "line_amount"}
    assert section("patterns", language).keys() >= {"payment_terms", "page_of"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_file_has_a_known_code_and_no_empty_phrase(language):
    assert Locale.parse(language).language == language
    for name in (*SECTIONS, "list_headings"):
        assert all(all(each) for each in section(name, language).values())


@pytest.mark.parametrize(
    ("key", "text", "numbers"),
    [
        ("payment_terms", "Terms: 30 days net", {"days": "30"}),
        ("payment_terms", "Zahlbar innerhalb von 14 Tagen.", {"days": "14"}),
        ("payment_terms", "請求日より30日以内", {"days": "30"}),
        ("payment_terms", "Internet 30", None),
        ("payment_terms", "Net 3000", None),
        ("payment_terms", "Net 30.50", None),
        ("page_of", "Page 2/3", {"page": "2", "pages": "3"}),
        ("page_of", "Σελίδα 1 από 12", {"page": "1", "pages": "12"}),
    ],
)
def test_a_pattern_takes_its_numbers(key, text, numbers):
    found = (each.search(fold_accents(text)) for each in pattern(f"patterns.{key}"))

    assert next((match.groupdict() for match in found if match), None) == numbers
