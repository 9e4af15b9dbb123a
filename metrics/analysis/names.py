"""Names for the ids in stored outcomes."""

from functools import cached_property

from accounts.models import User
from documents.models import DocumentType
from documents.visibility import visible_types
from metrics.analysis.selection import Selection
from metrics.models import Outcome
from verification.access import readable_documents

OTHER_TYPE = "(another type)"


class Names:
    """Each list is fetched when it is first needed, and holds only what the user may see."""

    def __init__(self, user: User) -> None:
        self._user = user

    @cached_property
    def types(self) -> dict[int, DocumentType]:
        return {each.pk: each for each in visible_types(self._user)}

    @cached_property
    def people(self) -> dict[int, str]:
        return dict(User.objects.values_list("pk", "username"))

    def type_name(self, pk: int) -> str:
        return self.types[pk].name if pk in self.types else OTHER_TYPE

    def source(self, documents: Selection) -> str:
        """Of documents that share one."""
        some = Outcome.objects.filter(pk__in=documents["document"][:10].tolist())
        return some.values_list("source", flat=True).first() or ""

    def layouts(self, each_layout: list[Selection]) -> list[str]:
        """A layout's name is a sender's, so only documents that were not erased can give it."""
        visible = readable_documents(self._user).exclude(layout="")
        ids = [documents["document"][-1].item() for documents in each_layout]
        newest = dict(visible.filter(pk__in=ids).values_list("pk", "layout"))
        return [
            newest.get(pk)
            or visible.filter(pk__in=documents["document"][-500:].tolist())
            .values_list("layout", flat=True)
            .first()
            or "(erased or withheld)"
            for pk, documents in zip(ids, each_layout, strict=True)
        ]
