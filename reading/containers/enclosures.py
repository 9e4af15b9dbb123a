"""Tells a document from what only comes with one: a cover note, terms, a logo, a signature.

Every test errs towards a document, since a person can reject one but would miss an enclosure.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from reading.containers.parts import Attachment
from reading.images import open_image
from reading.pages import UnreadableFile

ROUTINE_TYPES = re.compile(
    r"text/(calendar|(x-)?vcard|directory|rfc822-headers|css)|application/(ics|applefile|pgp-keys)"
    r"|application/(x-)?(pgp|pkcs7)-signature|message/.*(status|notification)"
)
ROUTINE_NAMES = re.compile(
    r".*\.(ics|vcf|p7s|sig|joboptions)|signature\.asc|att\d+\.(txt|html?)|image\d+\.(emz|wmz)"
    r"|oledata\.mso"
)
TERMS = re.compile(
    r"terms (and|&) conditions|terms of (sale|service|use|business)|conditions of (sale|purchase)"
    r"|general (terms|conditions)|privacy (policy|notice)|\b(t ?& ?cs?|agbs?|cgv)\b|^terms\W*$"
    r"|(geschäfts|geschaefts|verkaufs|liefer)bedingungen|widerrufsbelehrung|datenschutzerklärung"
    r"|conditions g[ée]n[ée]rales|condiciones generales|términos y condiciones|condizioni generali"
    r"|algemene voorwaarden|condições gerais|termos e condições|allmänna villkor|handelsbetingelser"
    r"|salgsbetingelser|yleiset \w*ehdot|ogólne warunki|obchodní podmínky|obchodné podmienky"
    r"|általános szerződési|termeni și condiții|利用規約",
    re.IGNORECASE,
)
COVERING = re.compile(
    r"please find|(find|see|is|are|have) (the )?(attached|enclosed)|invoice attached"
    r"|(attached|enclosed) (is|are|you)|\banbei\b|im anhang|in der anlage|beigefügt|ci-joint"
    r"|pièce jointe|adjunt[oa]|in allegato|bijgevoegd|bijgaand|in de bijlage|em anexo|bifoga[dt]"
    r"|vedhæftet|vedlagt|liitteenä|w załącz(eniu|niku)|v příloze|v prílohe|mellékelten|添付|附件",
    re.IGNORECASE,
)
AMOUNT = re.compile(r"(?<![\d.])\d[\d,.']{0,15}[.,]\d\d(?![.,/-]?\d)|[$€£¥₹₩] ?\d|\d ?[€円元]")
NOTE_WORDS = 250
# Terms name a fee now and then, and number their clauses like amounts.
TERMS_WORDS_AN_AMOUNT = 100
TITLE_LINES = 4


def is_routine(attachment: Attachment) -> bool:
    """Whether it is of a kind that programs add by themselves."""
    name, declared = attachment.name.lower(), attachment.declared_type
    return bool(ROUTINE_TYPES.fullmatch(declared) or ROUTINE_NAMES.fullmatch(name))


def is_decoration(attachment: Attachment) -> bool:
    """Whether a picture is a logo, an icon or a banner rather than a scan or a photo of paper."""
    try:
        width, height = open_image(attachment.content).size
    except UnreadableFile:
        return attachment.embedded
    if max(width, height) < 400 or min(width, height) < 150:
        return True
    named_so = re.search(r"(?<![a-z])(logo|banner|icon)(?![a-z])", attachment.name.lower())
    unlike_paper = width * height < 250_000 or width >= 2 * height or width == height
    return bool(attachment.embedded and named_so) or (
        unlike_paper and bool(attachment.embedded or named_so)
    )


def has_amounts(text: str) -> bool:
    return bool(AMOUNT.search(text))


def is_cover_note(text: str) -> bool:
    """Whether the text of a message that has an attachment is only there to send it."""
    is_slight = len(text.split()) < NOTE_WORDS and len(AMOUNT.findall(text)) < 3
    return is_slight or bool(COVERING.search(text))


def is_cover_letter(pages: Sequence[str]) -> bool:
    text = " ".join(pages)
    return len(text.split()) < NOTE_WORDS and bool(COVERING.search(text)) and not has_amounts(text)


def is_terms(name: str, pages: Sequence[str]) -> bool:
    stem = re.sub(r"[\d_\W]+(?<!&)", " ", PurePosixPath(name).stem).strip()
    if not all(page.strip() for page in pages):
        # A scan has only its name to go by.
        return bool(TERMS.fullmatch(stem))
    titles = [line for line in "".join(pages[:1]).splitlines() if line.strip()][:TITLE_LINES]
    return any(TERMS.search(title) for title in (stem, *titles) if len(title) < 100) and all(
        TERMS_WORDS_AN_AMOUNT * len(AMOUNT.findall(page)) <= len(page.split()) for page in pages
    )
