"""Users, their rights and their secrets."""
