"""The company that receives the documents, which is therefore never their supplier."""

from dataclasses import dataclass

from rapidfuzz import fuzz

from scoring.parties import account_key, company_key, same_tax_id
from scoring.schema import FieldRole

# Out of 100. It allows for a misread letter, and not for a sister company's extra word.
_SAME_NAME = 92


@dataclass(frozen=True)
class OwnCompany:
    names: tuple[str, ...] = ()
    tax_ids: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()

    def has(self, role: FieldRole | None, value: str) -> bool:
        """Whether the value of a field with that role is this company's own."""
        if role in (FieldRole.SUPPLIER, FieldRole.BUYER):
            key = company_key(value)
            return any(fuzz.ratio(key, company_key(name)) >= _SAME_NAME for name in self.names)
        if role is FieldRole.SUPPLIER_TAX_ID:
            return any(same_tax_id(value, own) for own in self.tax_ids)
        return role is FieldRole.BANK_ACCOUNT and account_key(value) in map(
            account_key, self.accounts
        )
