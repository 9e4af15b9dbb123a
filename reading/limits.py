"""How much input is accepted. Each default lies well above what people really send."""

from dataclasses import dataclass

from reading.pages import UnreadableFile

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 100 * MEGABYTE
    pages: int = 1_000
    pixels: int = 120_000_000
    batch_files: int = 10_000
    unpacked_bytes: int = 2048 * MEGABYTE
    nesting: int = 5
    table_rows: int = 2_000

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
