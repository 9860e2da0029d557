import re

import pytest
from PySide6.QtCore import QUrl

from refdesk.files import shipped
from refdesk_ui.manual import Manual

DOCS = shipped("docs")
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_in_the_manual_leads_somewhere():
    broken, count = [], 0
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
            target, count = page.parent / file if file else page, count + 1
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, file, anchor))
    assert count > 40 and broken == []


@pytest.mark.parametrize(
    ("link", "text"), [("games/tub.md", "mana burn"), ("examples/familiars.yaml", "\nsheet:")]
)
def test_help_opens_the_manual_and_follows_its_links(referee, link, text):
    referee.press("F1")
    browser = referee.dialog(Manual).browser
    assert "A first fight" in browser.toPlainText()
    browser.setSource(QUrl(link))
    assert text in browser.toPlainText()


def test_the_script_in_the_manual_plays(cli, tmp_path):
    page = (DOCS / "command-line.md").read_text(encoding="utf-8")
    (tmp_path / "duel.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    status, out, _ = cli("play", tmp_path / "duel.yaml")
    assert status == 0 and "Ada wins" in out
