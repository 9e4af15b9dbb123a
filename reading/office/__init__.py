"""Files of text and tables, each turned into the blocks that `typesetting` lays out."""
