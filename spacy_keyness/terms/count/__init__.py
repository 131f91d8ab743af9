"""How often each term occurs."""
