"""The built-in calculators. They are registered as entry points, as a user's are."""
