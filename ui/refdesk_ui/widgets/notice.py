"""A message that stands beside its cause, in place of a dialog."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QFrame

from refdesk.errors import RefDeskError
from refdesk_ui.widgets.controls import button
from refdesk_ui.widgets.layout import row
from refdesk_ui.widgets.text import label, set_role


class Notice(QFrame):
    """Hidden while it has nothing to say. Roles: `error`, `warning`, `info`."""

    def __init__(self) -> None:
        super().__init__()
        self._label = label(wrap=True)
        self._remedy: Callable[[], object] = self.clear
        self.button = button("", lambda: self._remedy())
        self.dismiss_button = button("Dismiss", self.clear, "link")
        self.dismiss_button.hide()
        layout = row(self._label, self.button, self.dismiss_button)
        layout.setContentsMargins(10, 5, 6, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def say(
        self, text: str, role: str = "error", remedy: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        """`remedy` is the text and the work of a button that deals with it."""
        self._label.setText(text)
        self.setAccessibleName(text)
        self.button.setVisible(remedy is not None)
        if remedy is not None:
            self.button.setText(remedy[0])
            self._remedy = remedy[1]
        set_role(self, role)
        self.setVisible(bool(text))

    def clear(self) -> None:
        self._label.clear()
        self.hide()

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Shows any of RefDesk's own errors from the block here."""
        self.clear()
        try:
            yield
        except RefDeskError as error:
            self.say(str(error))
