"""The RefDesk window."""
