"""Loading the code that users bring, and telling when it has changed."""
