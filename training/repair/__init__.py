"""Trains the network that separates sweat from contact. See docs/repair.md."""
