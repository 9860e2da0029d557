"""Plays fighters whose players are away, and plays matchups, for any ruleset.

A choice is judged by a `trial` of it: its odds, and then the engine run on to the fighter's next
turn. `judgement` scores the trials, `pilot` makes the entries, and `matchup` counts many fights.
"""

from refdesk.fight.autopilot.pilot import Autopilot, Flight, Stop

__all__ = ["Autopilot", "Flight", "Stop"]
