"""Widgets that several screens use. They show and ask; they hold no rules and no SQL."""
