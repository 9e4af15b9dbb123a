"""One field of one document, with what memory knows of it."""

from extraction.engine.candidates.document import DocumentIndex
from extraction.engine.candidates.known_values import KnownValues
from extraction.engine.evidence.history import FieldHistory
from extraction.engine.evidence.labels import labels_of
from scoring.schema import Field, FieldRole, FieldType

_CODES = (
    FieldRole.DOCUMENT_NUMBER,
    FieldRole.ORDER_NUMBER,
    FieldRole.SUPPLIER_TAX_ID,
    FieldRole.SUPPLIER_ID,
    FieldRole.BANK_ACCOUNT,
    FieldRole.PAYMENT_REFERENCE,
    FieldRole.CURRENCY,
)


class FieldSearch:
    """What every source is given when it is asked for a field's candidates."""

    def __init__(self, document: DocumentIndex, field: Field) -> None:
        self.document, self.field, self.labels = document, field, labels_of(field)
        self.history = FieldHistory(field, document.layout, document.neighbours)
        self.known = KnownValues(field, self.history, document.is_same_sender)
        # An identifier is looked for as one, even in a field that was declared as text.
        is_code = field.role in _CODES and field.type is not FieldType.NUMBER
        is_code = is_code or (field.type is FieldType.TEXT and self.labels.is_numbered)
        self.kind = FieldType.CODE if is_code else field.type
