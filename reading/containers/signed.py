"""Takes the content out of a PKCS #7 envelope, as of signed mail. The signature is not checked."""

import binascii
import re

from asn1crypto import cms

from reading.pages import UnreadableFile, refusing_damage

# A sequence that starts with the identifier of signed, enveloped or authenticated data.
_START = re.compile(rb"\x30.{1,5}\x06.\x2a\x86\x48\x86\xf7\x0d\x01(\x07|\x09\x10\x01)", re.DOTALL)
_ARMOUR = re.compile(rb"-----(BEGIN|END) (PKCS7|CMS)-----|\s")


def is_signed(head: bytes) -> bool:
    try:
        return bool(_START.match(head) or _START.match(_from_base64(head[:200], 32)))
    except binascii.Error:
        return False


def signed_content(content: bytes) -> bytes:
    with refusing_damage("The signed file is damaged or incomplete."):
        envelope = cms.ContentInfo.load(content if _START.match(content) else _from_base64(content))
        if envelope["content_type"].native != "signed_data":
            raise UnreadableFile("It is encrypted. Ask for a copy that is not, or only signed.")
        inside = envelope["content"]["encap_content_info"]["content"].native
    if not isinstance(inside, bytes):
        raise UnreadableFile("It is a signature alone, without the file that was signed.")
    return inside


def _from_base64(text: bytes, characters: int | None = None) -> bytes:
    return binascii.a2b_base64(_ARMOUR.sub(b"", text)[:characters], strict_mode=True)
