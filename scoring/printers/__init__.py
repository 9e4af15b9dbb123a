"""The built-in printers. They are registered as entry points, as a user's are."""
