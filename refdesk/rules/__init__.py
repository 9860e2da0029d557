"""Rulesets: the model of a game, reading one from its file, and the sheets that it describes."""
