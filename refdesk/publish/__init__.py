"""Publishing: one document model, written out as forum posts, chat lines, PDF or a record."""
