"""A fight is its setup and a log of entries. One pure function turns those into the rest."""
