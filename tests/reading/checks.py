"""What the reading tests share."""

import io
from itertools import groupby

import numpy as np

from reading.limits import Limits
from reading.media import identify
from reading.read import read_pages
from reading.render import render_page
from reading.unpack import unpack

LINES = ["Northwind Supplies Ltd", "Invoice number: 48213", "Total due 1,250.75"]


def read(content, **limits):
    return read_pages(content, identify(content, "a.txt"), Limits(**limits))


def opened(content, name="upload", **limits):
    return list(unpack(name, io.BytesIO(content), Limits(**limits)))


def names(results):
    return [result.name for result in results]


def lines(page):
    grouped = groupby(page.words, key=lambda word: word.line)
    return [" ".join(word.text for word in words) for _, words in grouped]


def assert_boxes_hold_the_ink(content, page):
    """In the page as shown, every box has ink, and hardly any ink lies outside the boxes."""
    image = render_page(content, identify(content, "a.txt"), page, longest_side=1200)
    ink = np.asarray(image.convert("L")) < 170
    inside = np.zeros_like(ink)
    for word in page.words:
        left, top, right, bottom = np.rint(word.box * np.tile(image.size, 2)).astype(int)
        assert ink[top:bottom, left:right].mean() > 0.03, word
        inside[top:bottom, left:right] = True
    assert (ink & inside).sum() > 0.93 * ink.sum()
