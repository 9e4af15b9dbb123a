"""Finding documents by their names and values, through the database's own full-text index."""
