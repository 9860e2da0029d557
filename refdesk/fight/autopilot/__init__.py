"""Plays fighters whose players are away, and plays matchups, for any ruleset.

A choice is judged by a `trial` of it: its odds, and then the engine run on to the fighter's next
turn. `judgement` scores the trials with the `prospects` that they leave, `pilot` makes the
entries, and `matchup` counts many fights.

The rest is there so that nothing is worked out twice. `bearings` reads from the rules what can
matter, `positions` makes keys of that, `recall` keeps trials, and `shortcuts` keeps played entries.
"""

from refdesk.fight.autopilot.pilot import Autopilot, Flight, Stop

__all__ = ["Autopilot", "Flight", "Stop"]
