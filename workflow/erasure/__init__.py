"""Deleting documents, on request or by age, while past reports still add up."""
