"""Reading amounts and dates as people write them. `scoring.values` is the way in."""
