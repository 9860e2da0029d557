import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from refdesk.league import League, LeagueError
from refdesk_ui.league.files import NewLeagueDialog, recover
from refdesk_ui.league.keeper import Keeper


def file_command(referee, text):
    menu = referee.window.menus["File"]
    menu.aboutToShow.emit()
    return next(each for each in menu.actions() if each.iconText().startswith(text))


def test_a_new_league_never_replaces_a_file_and_the_old_one_stays_recent(referee, power, league):
    power.add("Aya")
    file_command(referee, "New league").trigger()
    dialog = referee.dialog(NewLeagueDialog)
    referee.fill(dialog.name, league.path.stem)
    referee.click(dialog.confirm)
    assert "already exists" in dialog.notice.text()
    referee.fill(dialog.name, "Q&A: season 2")
    referee.click(dialog.confirm)
    assert (referee.league.name, referee.league.roster.ids()) == ("Q&A: season 2", [])
    assert len(league.backups.all()) == 1
    (recent,) = file_command(referee, "Recent leagues").menu().actions()
    recent.trigger()
    assert referee.league.roster.called("Aya")
    referee.league.close()


def test_a_backup_is_restored_as_a_new_file(referee, turn_to, answer, power, league):
    page = turn_to("Backups", "power-level")
    referee.click(page.take_button)
    referee.qtbot.waitUntil(lambda: bool(page.rows.things), timeout=60_000)
    league.roster.remove(power.id("Kestrel"))
    referee.click(page.restore_button)
    answer()
    assert (referee.league.path.stem, len(referee.league.roster.called("Kestrel"))) == (
        "test (restored)",
        1,
    )
    referee.league.close()
    with League(league.path) as old:
        assert old.roster.called("Kestrel") == []


def test_a_league_that_changes_is_backed_up_by_itself(referee, power, league):
    power.add("Aya")
    referee.window.findChild(Keeper).timer.timeout.emit()
    referee.qtbot.waitUntil(lambda: bool(league.backups.all()), timeout=60_000)
    assert league.backups.all()[0].why == "Automatic"


@pytest.mark.parametrize("has_backup", [True, False])
def test_a_damaged_league_is_named_and_its_last_good_backup_offered(qtbot, league, has_backup):
    if has_backup:
        league.backups.take()
    league.close()
    league.path.write_bytes(damaged := league.path.read_bytes()[:5000])
    with pytest.raises(LeagueError, match="damaged") as failure:
        League(league.path)
    seen = []

    def respond():
        dialog = QApplication.activeModalWidget()
        seen.append((dialog.advice.text(), dialog.restore_button.isVisible()))
        dialog.restore_button.click() if has_backup else dialog.reject()

    QTimer.singleShot(0, respond)
    chosen = recover(league.path, failure.value)
    assert league.path.read_bytes() == damaged
    if has_backup:
        assert (seen[0][0][:28], seen[0][1]) == ("The last good backup is from", True)
        with League(chosen) as restored:
            assert restored.roster.called("Kestrel")
    else:
        assert (chosen, seen) == (None, [("No good backup of it was found.", False)])
