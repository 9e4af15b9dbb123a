"""Each report as plain data. Its JSON, its page and its downloads all come from that."""
