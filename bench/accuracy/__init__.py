"""How right the results are. Each module is a script that prints tables of the manual."""
