"""Formulas: text -> syntax tree -> typed terms -> a value with its working -> lines to show."""
