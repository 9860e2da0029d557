"""One of a sheet's lists, edited as a table, with the game's samples to pick from."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from refdesk.errors import InputError
from refdesk.formula.values import in_sentence
from refdesk.rules.fields import Field, Form
from refdesk.rules.model import ItemList
from refdesk.rules.sheet import Item, read_item
from refdesk_ui.widgets.controls import button
from refdesk_ui.widgets.fields import FieldEditor
from refdesk_ui.widgets.layout import STRETCH, column, holding, row, scrolling
from refdesk_ui.widgets.text import label, literal, tip

_WIDTHS = {Form.TEXT: 140, Form.LONG_TEXT: 160, Form.CHOICE: 92, Form.DATE: 100, Form.FLAG: 20}
_NUMBER_WIDTH = 54


class ItemTable(QWidget):
    edited = Signal()

    def __init__(self, items: ItemList, given: Iterable[Item]) -> None:
        super().__init__()
        self._list = items
        self.setObjectName(items.id)
        self.rows: list[dict[str, FieldEditor]] = []
        self._buttons: list[list[QPushButton]] = []
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(6)
        self._grid.setVerticalSpacing(4)
        for place, field in enumerate(items.fields.values()):
            heading = label(field.label, "muted")
            heading.setToolTip(tip(field.about))
            self._grid.addWidget(heading, 0, place + 2)
            self._grid.setColumnStretch(place + 2, field.form in (Form.TEXT, Form.LONG_TEXT))
        self._area = scrolling(holding(column(self._grid, STRETCH, gap=0)))
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        noun = in_sentence(items.item_label)
        self.add_button = button(literal(f"+ Add {noun}"), self._add_blank, "link")
        self.samples_button = button("From the samples ▾", role="link")
        self.samples_button.setMenu(self._samples())
        self._removed: list[tuple[int, dict[str, FieldEditor], list[QPushButton]]] = []
        self.restore_button = button("", self._restore, "link")
        about = [label(items.about, "muted", wrap=True)] if items.about else []
        self.setLayout(
            column(
                *about,
                self._area,
                row(self.add_button, self.samples_button, self.restore_button, STRETCH),
                gap=4,
            )
        )
        self.samples_button.setVisible(bool(items.samples))
        self.show_items(given)

    def show_items(self, given: Iterable[Item]) -> None:
        rows = [*zip(self.rows, self._buttons, strict=True), *(each[1:] for each in self._removed)]
        for editors, buttons in rows:
            for widget in (*editors.values(), *buttons):
                self._grid.removeWidget(widget)
                widget.hide()
                widget.deleteLater()
        self.rows, self._buttons, self._removed = [], [], []
        for item in given:
            self._append(item)
        self._arrange()

    def items(self) -> list[Item]:
        """Raises `InputError`. A row that has no name yet is not an item."""
        return [
            read_item(self._list, {id_: editor.given() for id_, editor in editors.items()})
            for editors in self.rows
            if str(editors["name"].given()).strip()
        ]

    def error(self) -> str:
        try:
            self.items()
        except InputError as error:
            return str(error)
        return ""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _samples(self) -> QMenu:
        menu = QMenu(self)
        for sample in self._list.samples:
            menu.addAction(literal(f"{sample['name']} (sample)"), partial(self._add, sample))
        return menu

    def _add_blank(self) -> None:
        self._add({id_: field.default for id_, field in self._list.fields.items()})
        self.rows[-1]["name"].setFocus()

    def _add(self, item: Item) -> None:
        self._append(item)
        self._arrange()
        self.edited.emit()

    def _append(self, item: Item) -> None:
        editors = {id_: self._editor(field, item) for id_, field in self._list.fields.items()}
        remove = button("×", lambda: self._remove(editors), "link")
        raise_ = button("↑", lambda: self._raise(editors), "link")
        for each, name in ((remove, "Remove"), (raise_, "Move up")):
            each.setAccessibleName(f"{name} {item['name']}".strip())
            each.setToolTip(name)
        self.rows.append(editors)
        self._buttons.append([remove, raise_])

    def _editor(self, field: Field, item: Item) -> FieldEditor:
        editor = FieldEditor(field, item[field.id])
        editor.setMinimumWidth(_WIDTHS.get(field.form, _NUMBER_WIDTH))
        if field.form not in _WIDTHS:
            editor.setMaximumWidth(_NUMBER_WIDTH + 14)
        if field.id == "name":
            editor.control.setProperty("placeholderText", "Name it to keep it")
        editor.edited.connect(self.edited)
        return editor

    def _place_of(self, editors: dict[str, FieldEditor]) -> int:
        return next(place for place, each in enumerate(self.rows) if each is editors)

    def _remove(self, editors: dict[str, FieldEditor]) -> None:
        place = self._place_of(editors)
        self._removed.append((place, self.rows.pop(place), self._buttons.pop(place)))
        for widget in (*editors.values(), *self._removed[-1][2]):
            self._grid.removeWidget(widget)
            widget.hide()
        self._arrange()
        self.edited.emit()

    def _restore(self) -> None:
        place, editors, buttons = self._removed.pop()
        self.rows.insert(place, editors)
        self._buttons.insert(place, buttons)
        self._arrange()
        self.edited.emit()

    def _raise(self, editors: dict[str, FieldEditor]) -> None:
        place = self._place_of(editors)
        self.rows.insert(place - 1, self.rows.pop(place))
        self._buttons.insert(place - 1, self._buttons.pop(place))
        self._arrange()
        self.edited.emit()

    def _arrange(self) -> None:
        """Put each row in its place, and in the tab order just before the Add button."""
        previous = self.add_button.previousInFocusChain()
        for place, (editors, buttons) in enumerate(zip(self.rows, self._buttons, strict=True)):
            buttons[1].setEnabled(place > 0)
            for index, widget in enumerate([*buttons, *editors.values()]):
                self._grid.removeWidget(widget)
                self._grid.addWidget(widget, place + 1, index)
                widget.show()
                if previous is not None and previous.window() is widget.window():
                    QWidget.setTabOrder(previous, widget)
                previous = widget
        self._area.setVisible(bool(self.rows))
        last = str(self._removed[-1][1]["name"].given())[:24] if self._removed else ""
        self.restore_button.setText(literal(f"Put back {last}".strip()))
        self.restore_button.setVisible(bool(self._removed))
        self._fit()

    def _fit(self) -> None:
        needed = self._grid.minimumSize()
        bar = self._area.horizontalScrollBar().sizeHint().height() + 3
        self._area.setFixedHeight(
            self._grid.sizeHint().height() + bar * (needed.width() > self.width())
        )
