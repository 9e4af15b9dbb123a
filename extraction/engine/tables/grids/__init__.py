"""Tables with columns: where those stand, what each means, and the rows under them."""
