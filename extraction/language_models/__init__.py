"""Language models as one more source of values: connected, asked, checked and priced."""
