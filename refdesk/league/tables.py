"""The league's tables, as peewee models. The migrations create them.

The models belong to no database, so several leagues can be open at once: each query is given its
league's database when it is executed. Sheets, setups and entries are JSON, so a new game needs
no migration.
"""

from peewee import AutoField, BlobField, BooleanField, IntegerField, Model, TextField


class SettingRow(Model):
    key = TextField(primary_key=True)
    value = TextField()

    class Meta:
        table_name = "setting"


class FighterRow(Model):
    id = AutoField()
    game = TextField()
    name = TextField()
    folded = TextField()
    """The name, player and tags without case or accents, for searching and sorting."""
    sheet = TextField()
    player = TextField()
    tags = TextField()
    notes = TextField()
    npc = BooleanField()
    archived = BooleanField()

    class Meta:
        table_name = "fighter"


class PortraitRow(Model):
    fighter = IntegerField(primary_key=True)
    image = BlobField()

    class Meta:
        table_name = "portrait"


class SheetChangeRow(Model):
    id = AutoField()
    fighter = IntegerField()
    at = TextField()
    cause = TextField()
    fight = IntegerField(null=True)
    before = TextField(null=True)
    after = TextField()

    class Meta:
        table_name = "sheet_change"


class RulesetRow(Model):
    """A ruleset's text as it stood when some fight began."""

    id = AutoField()
    game = TextField()
    digest = TextField()
    text = TextField()

    class Meta:
        table_name = "ruleset"


class FightRow(Model):
    id = AutoField()
    ruleset = IntegerField()
    game = TextField()
    kind = TextField()
    date = TextField()
    setup = TextField()
    head = IntegerField(null=True)
    """The last entry that stands."""
    redo = TextField()
    """The heads that were undone, most recent last."""
    copied = IntegerField()
    """How many entries have gone out in a post, or −1 before the first."""
    title = TextField()
    stage = TextField()
    status = TextField()
    touched = TextField()

    class Meta:
        table_name = "fight"


class EntryRow(Model):
    """Entries form a tree, and none is ever deleted. A fight is the path from its head."""

    id = AutoField()
    fight = IntegerField()
    parent = IntegerField(null=True)
    undo_to = IntegerField(null=True)
    """The head before the operation that made this entry."""
    at = TextField()
    entry = TextField()
    results = TextField()

    class Meta:
        table_name = "entry"


class SeatRow(Model):
    id = AutoField()
    fight = IntegerField()
    seat = IntegerField()
    fighter = IntegerField()

    class Meta:
        table_name = "seat"
