"""Which lists a person may use. A list belongs with the types whose fields name it."""

from django.db.models import Q, QuerySet

from accounts.models import User
from documents.models import DocumentType
from lists.models import ReferenceList
from scoring.schema import FieldRole

SUPPLIERS = "suppliers"
_SUPPLIER_COLUMNS = {
    "columns": ["ID", "Name", "Tax ID", "IBAN"],
    "key_columns": ["ID"],
    "party_columns": {
        FieldRole.SUPPLIER: "Name",
        FieldRole.SUPPLIER_TAX_ID: "Tax ID",
        FieldRole.BANK_ACCOUNT: "IBAN",
    },
}


def types_by_list() -> dict[str, list[str]]:
    using: dict[str, list[str]] = {}
    for kind in DocumentType.objects.select_related("current").order_by("name"):
        for name in {field.list_name for field in kind.schema.paths.values()} - {""}:
            using.setdefault(name, []).append(kind.name)
    return using


def locale_of(name: str) -> str:
    """That of the first type that uses the list, or of the first type of all."""
    using = types_by_list().get(name)
    types = DocumentType.objects.filter(name__in=using) if using else DocumentType.objects.all()
    first = types.select_related("current").order_by("pk").first()
    return first.schema.locale if first else "en"


def visible_lists(user: User) -> QuerySet[ReferenceList]:
    ReferenceList.objects.get_or_create(name=SUPPLIERS, defaults=_SUPPLIER_COLUMNS)
    lists = ReferenceList.objects.order_by("name")
    if not user.type_limit:
        return lists
    using = types_by_list()
    theirs = [name for name, types in using.items() if set(types) & set(user.type_limit)]
    return lists.filter(Q(name__in=theirs) | (Q(created_by=user) & ~Q(name__in=using)))


def may_change(user: User, name: str) -> bool:
    """A change reaches every type that uses the list, so the manager must have them all."""
    return not user.type_limit or set(types_by_list().get(name, ())) <= set(user.type_limit)
