from durability.children import child
from durability.chores import opened
from durability.hazards import read_roster
from seasons import Season


def test_a_background_jobs_connection_leaves_the_windows_hold_on_the_file(path):
    """Were it lost, the next program to close the league would delete the log that is in use."""
    with opened(path) as league:
        season = Season(league, "power-level")
        opened(path).close()
        for name in ("Ash", "Birch", "Cedar"):
            season.add(name)
            with child(read_roster, path) as pipe:
                assert name in pipe.recv()
