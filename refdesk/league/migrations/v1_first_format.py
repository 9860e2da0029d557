"""Format 1."""

from peewee import SqliteDatabase

_SCHEMA = """
CREATE TABLE setting (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE fighter (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    sheet TEXT NOT NULL,
    player TEXT NOT NULL,
    tags TEXT NOT NULL,
    notes TEXT NOT NULL,
    npc INTEGER NOT NULL,
    archived INTEGER NOT NULL
);
CREATE INDEX fighter_search ON fighter (archived, folded, game);
CREATE INDEX fighter_name ON fighter (name);

CREATE TABLE portrait (
    fighter INTEGER PRIMARY KEY REFERENCES fighter (id) ON DELETE CASCADE,
    image BLOB NOT NULL
);

CREATE TABLE ruleset (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    digest TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (game, digest)
);

CREATE TABLE fight (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ruleset INTEGER NOT NULL REFERENCES ruleset (id),
    game TEXT NOT NULL,
    kind TEXT NOT NULL,
    date TEXT NOT NULL,
    setup TEXT NOT NULL,
    head INTEGER REFERENCES entry (id),
    redo TEXT NOT NULL,
    copied INTEGER NOT NULL,
    title TEXT NOT NULL,
    stage TEXT NOT NULL,
    status TEXT NOT NULL,
    touched TEXT NOT NULL
);

CREATE TABLE entry (
    id INTEGER PRIMARY KEY,
    fight INTEGER NOT NULL REFERENCES fight (id),
    parent INTEGER REFERENCES entry (id),
    undo_to INTEGER REFERENCES entry (id),
    at TEXT NOT NULL,
    entry TEXT NOT NULL,
    results TEXT NOT NULL
);
CREATE INDEX entry_fight ON entry (fight);

CREATE TABLE seat (
    id INTEGER PRIMARY KEY,
    fight INTEGER NOT NULL REFERENCES fight (id),
    seat INTEGER NOT NULL,
    fighter INTEGER NOT NULL REFERENCES fighter (id) ON DELETE CASCADE,
    UNIQUE (fight, seat)
);
CREATE INDEX seat_fighter ON seat (fighter);

CREATE TABLE sheet_change (
    id INTEGER PRIMARY KEY,
    fighter INTEGER NOT NULL REFERENCES fighter (id) ON DELETE CASCADE,
    at TEXT NOT NULL,
    cause TEXT NOT NULL,
    fight INTEGER REFERENCES fight (id),
    before TEXT,
    after TEXT NOT NULL
);
CREATE INDEX sheet_change_fighter ON sheet_change (fighter)
"""


def migrate(database: SqliteDatabase) -> None:
    for statement in _SCHEMA.split(";"):
        database.execute_sql(statement)
