"""Maps a vendor's names onto the fields of a document type."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import msgspec

from scoring.formats.common import name_key
from scoring.formats.headers import ColumnTarget, targets_of
from scoring.formats.vendors.responses import Response, VendorValue
from scoring.record_input import find_schema
from scoring.records import RecordError
from scoring.schema import Field, FieldType, Schema
from scoring.values import NUMERIC, is_day, is_decimal, parse_value

MAX_ALTERNATIVES = 5

VENDORS = ("textract", "azure", "google")
"""The `source` of each vendor's values."""

# Each vendor's names for a role, in the order of VENDORS. The first that has a value is taken.
DEFAULTS = {
    "supplier": ("VENDOR_NAME", "VendorName MerchantName", "supplier_name"),
    "supplier_tax_id": (
        "VENDOR_VAT_NUMBER VENDOR_GST_NUMBER VENDOR_ABN_NUMBER TAX_PAYER_ID",
        "VendorTaxId",
        "supplier_tax_id",
    ),
    "buyer": ("RECEIVER_NAME", "CustomerName", "receiver_name"),
    "document_number": ("INVOICE_RECEIPT_ID", "InvoiceId", "invoice_id"),
    "issue_date": (
        "INVOICE_RECEIPT_DATE",
        "InvoiceDate TransactionDate",
        "invoice_date receipt_date",
    ),
    "due_date": ("DUE_DATE", "DueDate", "due_date"),
    "order_number": ("PO_NUMBER", "PurchaseOrder", "purchase_order"),
    "bank_account": ("label:IBAN", "PaymentDetails.IBAN", "supplier_iban"),
    "payment_reference": ("", "", "supplier_payment_ref"),
    "currency": ("Currency", "Currency", "currency Money.Currency"),
    "subtotal": ("SUBTOTAL", "SubTotal", "net_amount"),
    "tax": ("TAX", "TotalTax", "total_tax_amount"),
    "total": ("TOTAL AMOUNT_DUE", "InvoiceTotal Total AmountDue", "total_amount"),
    "amount_due": ("AMOUNT_DUE", "AmountDue", "amount_due"),
    "line_items.item_code": ("PRODUCT_CODE", "Items.ProductCode", "line_item/product_code"),
    "line_items.description": ("ITEM", "Items.Description", "line_item/description"),
    "line_items.quantity": ("QUANTITY", "Items.Quantity", "line_item/quantity"),
    "line_items.unit_price": ("UNIT_PRICE", "Items.UnitPrice Items.Price", "line_item/unit_price"),
    "line_items.line_amount": ("PRICE", "Items.Amount Items.TotalPrice", "line_item/amount"),
    "tax_lines.tax_rate": ("", "TaxDetails.Rate", "vat/tax_rate"),
    "tax_lines.tax_base": ("", "TaxDetails.NetAmount", "vat/amount"),
    "tax_lines.tax_amount": ("", "TaxDetails.Amount", "vat/tax_amount"),
    # No vendor gives these, so it is no slip that nothing is mapped to them.
    "document_kind": ("", "", ""),
    "supplier_id": ("", "", ""),
}

_Names = str | list[str] | None


class Mapping:
    """A user's `{"field": "VendorName"}`, for every type or under each type's name."""

    def __init__(self, data: Any, schemas: Sequence[Schema], name: str) -> None:
        self.schemas = schemas
        self._given: dict[str, dict[str, list[str]]] = {}
        self._filled: dict[tuple[str, str, str], bool] = {}
        try:
            self._read(msgspec.convert(data, dict[str, Any]))
        except (msgspec.ValidationError, RecordError) as error:
            raise RecordError(f"{name}: This mapping cannot be used. {error}") from error

    def record(self, response: Response, file: str) -> dict[str, Any]:
        """The response in the record format."""
        schema = self._schema(response)
        pool = _by_name([*response.fields, *(cell for row in response.rows for cell in row)])
        names = {target: self._names(target, schema, response) for target in targets_of(schema)}
        fields: dict[str, Any] = {
            target.path: _best(wanted, pool, target.field, schema.locale)
            for target, wanted in names.items()
            if not target.table
        }
        rows = [_by_name(row) for row in response.rows]
        for table in schema.tables:
            columns = {t.field: wanted for t, wanted in names.items() if t.table is table}
            lines = (
                {c.name: _best(wanted, row, c, schema.locale) for c, wanted in columns.items()}
                for row in rows
            )
            fields[table.name] = [line for line in lines if any(line.values())]
        for target, wanted in names.items():
            key = (response.source, schema.name, target.path)
            chosen = _role_path(target) in DEFAULTS or self._has(schema, target)
            self._filled[key] = (
                self._filled.get(key) or chosen or not pool.keys().isdisjoint(wanted)
            )
        typed = len(self.schemas) > 1
        return {"file": file, "type": schema.name if typed else None, "fields": fields}

    def unmapped(self) -> tuple[list[str], bool]:
        """The fields that nothing so far was mapped to, and whether that is all of them."""
        paths = [path for (_, _, path), filled in self._filled.items() if not filled]
        return list(dict.fromkeys(paths)), bool(paths) and len(paths) == len(self._filled)

    def _read(self, data: dict[str, Any]) -> None:
        for key, names in data.items():
            schema = find_schema(key, self.schemas) if isinstance(names, dict) else None
            entries = _flat(names) if schema else _flat({key: names})
            for path, wanted in entries.items():
                among = [schema] if schema else self.schemas
                owners = [s for s in among if any(t.path == path for t in targets_of(s))]
                if not owners:
                    known = ", ".join(t.path for each in among for t in targets_of(each))
                    raise RecordError(f"{path!r} is not among the fields: {known}.")
                for owner in owners:
                    listed = [wanted] if isinstance(wanted, str) else wanted or []
                    self._given.setdefault(owner.name, {})[path] = listed

    def _has(self, schema: Schema, target: ColumnTarget) -> bool:
        return target.path in self._given.get(schema.name, ())

    def _schema(self, response: Response) -> Schema:
        named = find_schema(response.kind, self.schemas)
        if named and (named.name in self._given or not self._given):
            return named
        found = {name_key(each.name) for each in response.fields}

        def fit(schema: Schema) -> tuple[int, int]:
            wanted = (self._names(target, schema, response) for target in targets_of(schema))
            given = len(self._given.get(schema.name, ()))
            return given, sum(not found.isdisjoint(names) for names in wanted)

        return max(self.schemas, key=fit)

    def _names(self, target: ColumnTarget, schema: Schema, response: Response) -> list[str]:
        if self._has(schema, target):
            names = self._given[schema.name][target.path]
        else:
            usual = dict(zip(VENDORS, DEFAULTS.get(_role_path(target), ()), strict=False))
            names = [*usual.get(response.source, "").split(), target.path]
        if target.table and response.source == "textract":
            names = [*names, *(f"LineItems.{name}" for name in names)]
        return list(dict.fromkeys(map(name_key, names)))


def _role_path(target: ColumnTarget) -> str:
    return f"{target.table.role}.{target.field.role}" if target.table else str(target.field.role)


def _flat(data: dict[str, Any]) -> dict[str, _Names]:
    """A table's columns may be nested under its name, or written as table.column."""
    flat: dict[str, Any] = {}
    for key, names in data.items():
        nested = isinstance(names, dict)
        flat |= {f"{key}.{c}": inner for c, inner in names.items()} if nested else {key: names}
    return msgspec.convert(flat, dict[str, _Names])


def _by_name(values: list[VendorValue]) -> dict[str, list[VendorValue]]:
    named = defaultdict(list)
    for found in values:
        if found.text.strip() or found.normal:
            named[name_key(found.name)].append(found)
    return named


def _best(names: list[str], pool: dict[str, list[VendorValue]], field: Field, locale: str) -> Any:
    """The vendor's surest value, with its others as alternatives."""
    candidates = next((pool[name] for name in names if name in pool), [])
    values: dict[str, dict[str, Any]] = {}
    for found in sorted(candidates, key=lambda found: -(found.confidence or 0)):
        value = _value(found, field, locale)
        chance = None if found.confidence is None else round(min(max(found.confidence, 0), 1), 6)
        details = {"text": found.text, "confidence": chance, "page": found.page, "box": found.box}
        values.setdefault(value, {"value": value} | details)
    if not values:
        return None
    best, *others = values.values()
    return best | {"alternatives": others[:MAX_ALTERNATIVES]}


def _value(found: VendorValue, field: Field, locale: str) -> str:
    """The vendor's own parsing where it gave one, since that is what its users get."""
    printed, normal = parse_value(field, found.text, locale), found.normal or ""
    if field.type in NUMERIC and is_decimal(normal):
        return printed if printed and Decimal(printed) == Decimal(normal) else normal
    if field.type is FieldType.DATE and is_day(normal):
        return normal
    # Other text stays as printed: a name that the vendor looked up is not on the page.
    if normal and (name_key(found.name) == "currency" or not found.text.strip()):
        return normal
    return printed or " ".join(found.text.split())
