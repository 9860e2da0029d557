"""Beside a sheet: its derived values and its checks. Selecting one shows its working."""

from refdesk.rules.review import Figure, Review
from refdesk_ui.widgets.findings import FindingsPane, Found
from refdesk_ui.widgets.rows import BAD, GOOD, WARY


class ReviewPane(FindingsPane):
    def __init__(self) -> None:
        advice = "Select a derived value or a check to see its working."
        super().__init__("Worked out", advice, stacked=True)

    def show_review(self, review: Review) -> None:
        """What is wrong comes first, then the figures, then the checks that hold."""
        checks = review.checks()
        failed = [check for check in checks if not check.holds]
        found = [
            *(Found(f"{BAD} {each.reason}", each.title, each.lines) for each in failed),
            *(Found(f"{WARY} {each.reason}", each.title, each.lines) for each in review.notices()),
            *map(_figure, review.derived()),
            *(Found(f"{GOOD} {e.title}", e.title, e.lines) for e in checks if e.holds),
        ]
        chosen = self.selected.subject if self.selected else None
        scrolled = self.list.verticalScrollBar().value()
        self.show_found(found, next((n for n, e in enumerate(found) if e.subject == chosen), 0))
        self.list.verticalScrollBar().setValue(scrolled)
        self.conclude(f"{len(failed)} to mend" if failed else "Sheet is valid", is_good=not failed)


def _figure(figure: Figure) -> Found:
    text = f"{figure.label}: {figure.error or figure.text}"
    return Found(f"{BAD} {text}" if figure.error else text, figure.label, figure.lines)
