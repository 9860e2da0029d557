"""The battle board: cards, the open question, the log, and the referee's dialogs."""
