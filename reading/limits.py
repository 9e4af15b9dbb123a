"""How much input is accepted. Each default lies well above what people really send."""

from dataclasses import dataclass

from reading.pages import UnreadableFile

MEGABYTE = 1024 * 1024
# Parsed, text and markup take up to fifty times their size in memory.
MOST_MARKUP_BYTES = 20 * MEGABYTE


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 100 * MEGABYTE
    pages: int = 1_000
    pixels: int = 120_000_000
    batch_files: int = 10_000
    unpacked_bytes: int = 2048 * MEGABYTE
    nesting: int = 5
    table_rows: int = 2_000

    def check_size(self, size: int) -> None:
        if size > self.file_bytes:
            limit = describe_size(self.file_bytes)
            raise UnreadableFile(f"The file is larger than the size limit of {limit}.")

    def check_markup(self, size: int) -> None:
        if size > MOST_MARKUP_BYTES:
            limit = describe_size(MOST_MARKUP_BYTES)
            raise UnreadableFile(f"Its text and markup are larger than the limit of {limit}.")

    def check_files(self, files: int) -> None:
        if files > self.batch_files:
            raise UnreadableFile(f"It holds more than the limit of {self.batch_files:,} files.")

    def too_deep(self) -> UnreadableFile:
        return UnreadableFile(f"The file is nested deeper than the limit of {self.nesting}.")

    def check_pages(self, pages: int) -> None:
        if pages > self.pages:
            raise UnreadableFile(f"The file has more than the limit of {self.pages:,} pages.")

    def check_pixels(self, width: int, height: int) -> None:
        if width * height > self.pixels:
            raise UnreadableFile(
                f"An image of {width:,} × {height:,} is over the limit of {self.pixels:,} pixels."
            )


def describe_size(size: int) -> str:
    return f"{size / MEGABYTE:g} MB" if size >= MEGABYTE else f"{size:,} bytes"
