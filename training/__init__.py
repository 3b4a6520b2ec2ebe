"""The programs that train the models which are built into frisson."""
