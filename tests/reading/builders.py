"""Writes the formats that no library of ours can: Outlook's, signed files and office packages."""

import datetime
import io
import struct
from functools import cache
from itertools import accumulate

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs7
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject

from tests.samples import zip_of

END, FREE, TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
SMIME, DER = serialization.Encoding.SMIME, serialization.Encoding.DER


def compound_file(tree: dict) -> bytes:
    """An OLE file of up to 63 KB. A dict in the tree is a storage, and bytes are a stream."""
    sectors, table, small, small_table, entries = [], [], [], [], []

    def store(content, blocks, chain, size):
        first, count = len(blocks), -(-len(content) // size)
        blocks += [content[n * size : (n + 1) * size].ljust(size, b"\0") for n in range(count)]
        chain += [*range(first + 1, first + count), END][:count]
        return first if count else END

    def add(name, value, sibling):
        entry = [name, 1 if isinstance(value, dict) else 2, sibling, FREE, 0, 0]
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(value, dict):
            for child in value.items():
                entry[3] = add(*child, entry[3])
        else:
            place = (small, small_table, 64) if len(value) < 4096 else (sectors, table, 512)
            entry[4:] = store(value, *place), len(value)
        return number

    def numbers(values, count):
        return struct.pack(f"<{count}I", *values, *[FREE] * (count - len(values)))

    add("Root Entry", tree, FREE)
    entries[0][1], entries[0][4:] = (
        5,
        (store(b"".join(small), sectors, table, 512), 64 * len(small)),
    )
    small_start = store(numbers(small_table, 256), sectors, table, 512)
    directory = b"".join(
        struct.pack("<64sHBB3I36xIQ", n.encode("utf-16-le"), 2 * len(n) + 2, kind, 1, FREE, *rest)
        for n, kind, *rest in entries
    )
    start = store(directory, sectors, table, 512)
    header = struct.pack("<5H10x8I", 62, 3, 0xFFFE, 9, 6, 1, start, 0, 4096, small_start, 2, END, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16) + header + numbers([len(sectors)], 109)
    return header + b"".join(sectors) + numbers([*table, TABLE], 128)


def msg_storage(text="", attachments=None, subject="Your invoice"):
    """An attachment that is itself a storage is a forwarded message."""

    def texts(values):
        return {f"__substg1.0_{k:04X}001F": v.encode("utf-16-le") for k, v in values.items()}

    tree = texts({0x37: subject, 0xC1A: "Zoë", 0xC1F: "z@example.com", 0x1000: text})
    for number, (name, content) in enumerate((attachments or {}).items()):
        data = f"__substg1.0_3701{'000D' if isinstance(content, dict) else '0102'}"
        tree[f"__attach_version1.0_#{number:08X}"] = texts({0x3707: name}) | {data: content}
    return tree


def winmail(attachments, html=b""):
    def attribute(level, key, value):
        return struct.pack("<BHHI", level, key, 6, len(value)) + value + b"\0\0"

    def one_property(kind, key, value):
        return struct.pack("<IHHII", 1, kind, key, 1, len(value)) + value + bytes(-len(value) % 4)

    pieces = [b"\x78\x9f\x3e\x22\0\0", attribute(1, 0x9003, one_property(0x102, 0x1013, html))]
    for name, content in attachments.items():
        pieces += [
            attribute(2, 0x9002, bytes(14)),
            attribute(2, 0x8010, b"SHORT~1\0"),
            attribute(2, 0x800F, content),
            attribute(2, 0x9005, one_property(0x1F, 0x3707, f"{name}\0".encode("utf-16-le"))),
        ]
    return b"".join(pieces)


@cache
def _signer():
    key = rsa.generate_private_key(65537, 2048)
    name, day = x509.Name.from_rfc4514_string("CN=example.com"), datetime.datetime(2024, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day)
    return builder.sign(key, hashes.SHA256()), key


def signed(content, encoding=DER, *options):
    builder = pkcs7.PKCS7SignatureBuilder(content).add_signer(*_signer(), hashes.SHA256())
    return builder.sign(encoding, [pkcs7.PKCS7Options.Binary, *options])


def encrypted(content):
    return (
        pkcs7.PKCS7EnvelopeBuilder().set_data(content).add_recipient(_signer()[0]).encrypt(DER, [])
    )


def with_files(pdf, files, *, portfolio=False):
    writer, file = PdfWriter(clone_from=io.BytesIO(pdf)), io.BytesIO()
    for name, content in files.items():
        writer.add_attachment(name, content)
    if portfolio:
        writer.root_object[NameObject("/Collection")] = DictionaryObject()
    writer.write(file)
    return file.getvalue()


def docx(body, **parts):
    """`parts` are the insides of other parts, such as `styles` or `header1`."""
    spaces = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="r:"'
    parts["document"] = f"<w:body>{body}</w:body>"
    links = "".join(f'<Relationship Id="{name}" Target="{name}.xml"/>' for name in parts)
    files = {f"word/{n}.xml": f"<w:root {spaces}>{xml}</w:root>" for n, xml in parts.items()}
    return zip_of(files | {"word/_rels/document.xml.rels": f"<Links>{links}</Links>"})


def opendocument(kind, body, styles=""):
    spaces = " ".join(
        f'xmlns:{name}="{name}:"' for name in ("office", "text", "table", "style", "fo")
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return zip_of(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content}
    )


def doc(paragraphs):
    """A Word 97 file. A paragraph is its text, its own properties and its characters', as bytes."""
    text = "".join(each[0] for each in paragraphs)
    edges = list(accumulate((2 * len(each[0]) for each in paragraphs), initial=2048))

    def page(lists, entry_size):
        body, index = bytearray(511), struct.pack(f"<{len(edges)}I", *edges)
        places = dict.fromkeys(lists)
        for number, each in enumerate(places):
            places[each] = 320 + 32 * number
            body[places[each] : places[each] + len(each)] = each
        index += b"".join(bytes([places[each] // 2]).ljust(entry_size, b"\0") for each in lists)
        return index + body[len(index) :] + bytes([len(lists)])

    own = [(b"\0\0" + each[1] + b"\0")[: (len(each[1]) + 3) // 2 * 2] for each in paragraphs]
    pages = page([bytes([len(each[2])]) + each[2] for each in paragraphs], 1)
    pages += page([bytes([0, len(each) // 2]) + each for each in own], 13)
    header, table = bytearray(1024), b""
    struct.pack_into("<HH72xI", header, 0, 0xA5EC, 0xC1, len(text))
    for place, part in {
        0xA2: struct.pack("<3H", 4, 0, 10),
        0xFA: struct.pack("<3I", edges[0], edges[-1], 2),
        0x102: struct.pack("<3I", edges[0], edges[-1], 3),
        0x1A2: struct.pack("<B3I2xI2x", 2, 16, 0, len(text), 2048),
    }.items():
        struct.pack_into("<II", header, place, len(table), len(part))
        table += part
    return compound_file(
        {"WordDocument": header + pages + text.encode("utf-16-le"), "0Table": table}
    )
