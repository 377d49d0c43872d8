"""Reading names, numbers and files the way people write them."""
