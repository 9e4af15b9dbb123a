"""What confirmed tables teach: about one sender, one table, and all of a type."""
