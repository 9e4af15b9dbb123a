"""What a field's value might be: everything of its kind on the page, and known values."""
