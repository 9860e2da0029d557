"""The Roster screen: the list of fighters, and the sheet editor beside it."""
