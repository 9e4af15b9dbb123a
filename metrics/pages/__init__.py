"""Each report laid out for people: the parts of its page, which are its spreadsheets too."""
