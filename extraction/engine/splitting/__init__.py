"""Finds where each document begins in a file that holds several."""

from extraction.engine.splitting.cuts import Cut, FilePlan, find_cuts
from extraction.engine.splitting.page_summary import page_kind
from extraction.engine.splitting.precedents import remember_cuts

__all__ = ["Cut", "FilePlan", "find_cuts", "page_kind", "remember_cuts"]
