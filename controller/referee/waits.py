"""Every wait of the referee, in seconds. Nothing counts frames, so any rate from five a second will do."""

AVERAGED = 0.45
"""A place's readings are averaged over this long: one stray frame is outvoted, and a true change shows in the next."""
DIE_AT_REST = 0.15
"""Vision can invent or miss a die for one frame. A die is there, or gone, once it has been so for this long."""
LONE_DIE = 0.5
"""How long a die waits for its partner before it counts as a throw by itself."""
ONE_THROW = 5.0
"""Dice that land within this time of each other may be one throw, as when each player throws a die to open."""
TUMBLING = 0.7
"""Dice that lay for less may not have stopped."""
DIE_REMEMBERED = 2.5
"""A die that is seen again in its spot within this time was only unread."""
VANISHED_DICE = 4.0
"""Dice that disappear with no hand near them are taken for unread until this time has passed."""
CUBE_AT_REST = 0.35
CUBE_AT_REST_ON_BAR = 0.75
"""There, a checker that fingers have just let go of can look like a cube."""
CUBE_AWAY = 1.2
"""A cube that is out of its place for this long was not merely unread or straightened."""
BLIND = 1.5
"""With no frames, or no board in them, for this long, something may have gone by."""
FOUND = 1.0
"""Dice that are seen this soon after a blind spell may have lain there all along."""
RESTART = 20.0
"""The unseen time that a restart stands for: enough for a few turns."""

STEADY = 0.15
"""Nothing is decided on a board that has been still for less."""
LET_GO = 0.35
"""And nobody is accused on one that has been still for less than this."""
PATIENCE = 1.5
"""How long a verdict waits for a hand to go away, and a player may finish a play after lifting the dice."""
PRESS = 1.5
"""A hand that stays beyond the board for longer is doing something else than pressing a clock."""
ARM_GONE = 0.9
"""How long after that the arm may still hide the last move."""
MISPLAY = 3.0
"""A board that no work in progress explains is an error once it has stood untouched for this long."""
OPPONENT_MOVED = 0.5
"""How long the opponent's checkers must stand changed before their turn may have begun with no throw."""
PLAYED = 1.0
"""Nobody pauses this long in sweeping the board, so such a position was meant."""
