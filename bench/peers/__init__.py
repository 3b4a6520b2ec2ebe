"""How other packages do the same jobs, where that takes more than a call or two."""
