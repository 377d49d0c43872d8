"""The built-in policies of both patiences."""
