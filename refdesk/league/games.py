"""The games that a league can play."""

from refdesk.errors import InputError
from refdesk.league.store import Store
from refdesk.league.tables import RulesetRow
from refdesk.rules.library import load_ruleset, ruleset_files, ruleset_from_text
from refdesk.rules.model import Ruleset


class Games:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loaded: dict[str, Ruleset] = {}

    def ids(self) -> list[str]:
        with self._store.reading() as database:
            kept = [
                game for (game,) in database.execute(RulesetRow.select(RulesetRow.game).distinct())
            ]
        return list(dict.fromkeys([*ruleset_files(), *kept]))

    def rules(self, game: str) -> Ruleset:
        """The game's file on this machine, or else the copy that its latest fight here keeps."""
        if game not in self._loaded:
            self._loaded[game] = self._load(game)
        return self._loaded[game]

    def playable(self) -> list[Ruleset]:
        """Every game that loads, by name. `refdesk check` says what is wrong with any other."""
        found = []
        for game in self.ids():
            try:
                found.append(self.rules(game))
            except InputError:
                continue
        return sorted(found, key=lambda rules: rules.name.casefold())

    def _load(self, game: str) -> Ruleset:
        if game not in ruleset_files():
            query = RulesetRow.select(RulesetRow.text).where(RulesetRow.game == game)
            with self._store.reading() as database:
                if text := query.order_by(RulesetRow.id.desc()).scalar(database):
                    return ruleset_from_text(game, text)
        return load_ruleset(game)
