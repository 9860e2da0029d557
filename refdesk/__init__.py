"""RefDesk: a referee's desk for stat battles in forum and chat role-playing games."""

__version__ = "0.1.0"
