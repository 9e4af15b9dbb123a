"""What each feature is worth before there is anything to train on, in log-odds.

A trained model starts from these scores and corrects them. "None of these" scores zero.
"""

from functools import cache

from scoring.schema import FieldType

_EVERY_FIELD = {
    "printed": -3.0, "label_left": 6.5, "label_above": 4.0, "rival_left": -3.0, "rival_above": -1.0,
    "skips": -1.0, "label_adrift": 2.5, "later_page": -0.5, "vote": 7.0, "same_place": 5.0,
    "same_left": 1.5, "same_shape": 1.0, "refused": -8.0, "usual_left": 2.0, "ever_left": 1.0,
    "usual_above": 1.0, "usual_place": 2.0, "usual_vote": 2.0, "known_sender": -4.0, "empty": 1.0,
    "was_empty": 2.0, "required": -3.0, "unprinted": -3.0, "was_unprinted": 13.0,
}  # fmt: skip
_TEXT = {
    "tiny": -1.0, "has_colon": -2.0, "open_bracket": -2.0, "ends_open": -1.5, "ends_inside": -1.5,
    "wraps": -1.0, "runs_on": 2.0, "cut_line": -2.0, "skips_cell": -2.0, "leaves_cell": -0.7,
    "wraps_to_numbers": -1.5, "close_left": -1.0, "known_lead": 1.0, "gap_inside": -1.5,
    "misaligned": -0.7, "own_label": -2.5, "crosses": -0.7, "size_change": -2.0, "a_label": -2.0,
    "only_a_label": -3.0, "known": 2.0, "known_share": 3.0, "known_near": 1.5, "respelled": -0.5,
    "read_so_before": 1.0, "same_lines": 1.0, "same_right": 1.0, "same_below": 1.0,
}  # fmt: skip
_BY_TYPE: dict[FieldType, dict[str, float]] = {
    FieldType.TEXT: _TEXT,
    FieldType.CHOICE: {"choice": 4.0, "in_passing": -2.5, "known_share": 2.0},
    FieldType.CODE: {
        "like_money": -4.0, "short": -1.0, "no_digit": -2.5, "piece": -2.5, "fragment": -1.0,
        "grouped": -0.3, "in_sentence": -0.5, "free_span": -2.0, "iban": -2.0, "known_share": 2.0,
        "holds_date": -4.0, "in_address": -1.0,
    },
    FieldType.DATE: {
        "other_order": -1.0, "compact": -2.5, "glued": -1.5, "odd_year": -0.5, "range_fits": 3.0,
        "range_misfits": -2.0, "only_match": 6.0,
    },
    FieldType.AMOUNT: {
        "bare": -1.5, "lacks_cents": -2.0, "glued": -2.0, "percent": -6.0, "leading_zero": -3.0,
        "fragment": -4.0, "mended": -1.5, "other_mark": -3.0, "thousandths": -2.0, "priced": 0.4,
        "skips": -0.3, "ends_line": 0.5, "spaced_point": -0.5,
    },
    FieldType.NUMBER: {
        "glued": -1.0, "leading_zero": -1.0, "fragment": -1.5, "mended": -4.0, "other_mark": -3.0,
    },
}  # fmt: skip
_NAME = {
    "part_of_address": -2.0, "prose": -0.7, "legal_end": 3.0, "legal_inside": -1.5,
    "legal_only": -6.0, "trade": 1.0, "heading": -4.0, "digit_share": -4.0, "has_address": -3.5,
    "has_contact": -3.0, "lengthy": -2.0, "tiny": -2.5, "lower_start": -1.0, "over_address": 1.2,
    "ends_inside": -0.5, "drops_bracket": 0.5, "starts_inside": -1.0, "sequel": -3.0,
    "sequel_below": -1.5, "drops_legal_form": -3.0, "runs_on": 2.5, "wraps": -2.0, "a_label": -3.0,
    "ocr_doubt": -1.5, "ends_in_bracket": -0.7,
}  # fmt: skip
_BY_ROLE: dict[str, dict[str, float]] = {
    "": {"label_above": 5.2, "a_label": -0.8, "among_headings": -4.0},
    "supplier": _NAME | {
        "printed": 1.5, "empty": -1.0, "label_left": 4.0, "label_above": 4.0, "under_buyer": -5.0,
        "wording_before": -1.0, "after_address": -0.7, "under_address": -1.0, "after_firm": -0.5,
        "print_size": 1.0, "in_domain": 2.0, "over_contact": 0.5, "over_registry": 0.7,
        "repeats": 0.7, "rival_above": -0.5, "low_on_strip": -2.0,
    },
    "buyer": _NAME | {"under_buyer": 1.5, "label_above": 6.0, "in_domain": -2.0, "legal_end": 1.5},
    "address": {
        "printed": -2.0, "starts_address": 3.0, "has_postcode": 2.0, "under_address": -3.0,
        "address_below": -2.5, "has_contact": -4.0, "wraps": 0.3, "under_buyer": -2.5,
        "after_address": -1.5, "heading": -3.0, "legal_inside": -2.0, "legal_end": -2.0,
        "under_comma": -2.0, "under_number": 0.7, "particulars_below": 1.0,
        "starts_unannounced": -2.5,
    },
    "issue_date": {
        "printed": 1.5, "empty": -1.0, "first": 1.0, "beside_amount": -1.5, "timed": 0.7,
        "repeats": 0.7, "only": 1.0, "range_start": -2.0, "range_end": -2.0, "label_left": 5.0,
        "rival_above": -2.0, "odd_year": -3.0,
    },
    "due_date": {"latest": 1.0, "printed": -2.5, "label_above": 5.5},
    "invoice_number": {"printed": -2.0, "label_above": 5.0, "repeats": 0.5, "like_vat": -2.0},
    "order_number": {"label_above": 5.0},
    "supplier_tax_id": {"like_vat": 5.0, "brief": -5.0, "near_buyer": -8.0},
    "iban": {"iban": 9.0, "brief": -6.0, "label_left": 5.0},
    "currency": {
        "currency_share": 9.0, "label_left": 2.0, "rival_left": 0, "rival_above": 0, "skips": 0,
    },
    "total": {
        "printed": -0.5, "empty": -1.0, "label_left": 5.0, "label_above": 2.5, "rival_left": -2.0,
        "last_total": 0.5, "cash_rounded": 1.5, "unrounded": -1.5, "part_of_total": -1.0,
        "labelled_gross": 1.0, "rated_gross": 1.0, "rated_net": -1.0, "rated_tax": -2.0,
        "possible_gross": 0.5, "labelled_net": -1.5, "possible_net": -0.5, "labelled_tax": -2.0,
        "adds_up": 1.0, "paid_less_change": 3.0, "rounded": 2.0, "largest_unpaid": 1.0,
        "smallness": -1.0, "also_card": 1.0, "also_tendered": 0.5, "repeats": 0.5, "zero": -4.0,
        "sum_of_rows": 0.5, "later_page": 0,
    },
    "subtotal": {
        "labelled_net": 3.5, "rated_net": 3.0, "possible_net": 1.0, "labelled_gross": -1.5,
        "labelled_tax": -3.0, "sum_of_rows": 1.0, "smallness": -0.5, "zero": -2.0, "later_page": 0,
        "label_above": 3.0,
    },
    "tax": {
        "labelled_tax": 3.0, "rated_tax": 3.5, "possible_tax": 1.5, "labelled_net": -3.0,
        "of_largest": -4.0, "later_page": 0, "label_above": 3.0, "bare": -2.5, "summed": 12.0,
    },
}  # fmt: skip


@cache
def prior_weights(kind: FieldType, role: str) -> dict[str, float]:
    return _EVERY_FIELD | _BY_TYPE[kind] | _BY_ROLE.get(role, {})
