"""Reads what people paste and save: sheets, spreadsheets, dice lines and posts.

Sheets come in three steps. A `Source` is text or a grid of cells. `threads` and `tables` find in
it what each sheet gives under which label. `drafts` works out what those words mean, with a
remark for everything that was assumed, left out or not understood. Nothing here stores anything.
"""
