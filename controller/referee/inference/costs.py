"""Every cost of the referee. A cost is minus the natural logarithm of a chance: 3 is one in twenty."""

import math

# Deciding
SURE = 3.0
"""What every rival account must cost more for a turn to be sure, or an accusation made: twenty to one."""
LIKELIER = 1.0
"""From this lead over innocence, a turn that has ended goes on record as illegal, though unsure."""
SUSPECT = -1.2
"""From this one, a board that stood for a while and was then changed leaves a doubt."""
BEAM = 9.0
"""An account that costs this much more than the best is given up."""

# What a place reads
PLAIN = 10.0
"""The most that one place can cost. However sure vision is, it is wrong about once in 20,000 readings."""
OVERRULED = 7.0
"""A position that makes one place cost this much goes against what was plainly seen."""
MOVED = 4.0
"""A place that costs this much has changed, for the purpose of asking who is moving."""
AS_SEEN = 1.0
"""A count that costs no more is as good as seen."""
HIDDEN = 1.2
"""The most that a hidden place can cost: the hand over it may well have moved a checker."""
BURIED = 2.5
"""The most that it can cost for a pile to hold more than it shows. Twice this for a full row."""
STILL_MISREAD = 0.05
"""For a place that reads just as wrongly as after the last turn: the same picture is no new evidence."""
STILL_BURIED = 0.7
"""For a pile that read short and has changed: a checker that it hid is likely to stay hidden."""
MISREAD_ALIKE = 2.0
"""For any other place whose reading has changed, but is out by as much as it was."""
NOT_IN_TRAY = 0.5
"""The most for fewer checkers in the trays than are borne off. Less than HELD: they may be anywhere on the table."""

# Work in progress
HELD = 0.8
"""For each of the mover's checkers that is in the hand, or set apart from its row."""
ONTO_PILE = 0.6
"""For one that has gone onto a pile, where it does not show. A play that may be whole is taken for whole."""
BLOT_FIRST = 0.8
"""For a blot that leaves before its hitter comes, stays after it, or has yet to reach the bar."""
TIDIED = 2.5
"""For a checker in the hand of a player who has no roll to play."""
PER_MOVE = 0.05
"""Of two stages of a play that look alike, the earlier is assumed."""

# Illegal plays
ILLEGAL = 5.5
"""The commonest kind, against one particular legal play."""
STILL_ILLEGAL = 0.3
"""For an illegal board that was paid for and has not changed."""
FURTHER_CHECKER = 0.6
"""For each checker beyond the first by which it differs from the nearest legal play."""
OPPONENTS_CHECKER = 4.0
"""For each of the opponent's checkers that was moved, other than by a hit."""
VANISHED = 4.0
"""For each checker that appeared, or left the board before the bear-off; half of it if the side was nearly home."""
OUTLANDISH = 11.0
"""A play that costs more is as likely to be turns that were missed, and accuses nobody."""
CHANGED_LATE = 8.0
"""The last play was changed after the next had begun."""
MESS = 24.0
"""The most that a board can cost. It shows nothing that a game could lead to."""

# Dice
LONE_DIE = 0.5
"""One die is a turn's throw, and its partner is unseen."""
LONE_DIE_TOO_MANY = 1.5
"""Added while the last turn's dice still lie there."""
FALSE_DIE = 1.0
"""One die means nothing: a spare, or an ornament."""
IDLE_THROW = 4.0
"""Two dice mean nothing, or were thrown out of turn."""
SAME_DICE = 0.7
"""The same numbers again are the old dice, pushed aside or put back, and not a new throw that repeats them."""
SAME_DIE = 2.3
"""Likewise for one die, where chance explains more."""
EXPECTED_DICE = -2.0
"""Likewise after a blind spell or an illegal play, when the old dice are what one expects to find."""
KNOCKED_DIE = 1.5
"""One die of the throw now shows another face, and the first or the second counts."""
DIE_STAYED = 3.0
"""A new turn's throw includes a die that never left its spot, or a throw is repeated with the first still lying."""
RETHROWN = 3.7
"""A throw that looks valid is not played."""
PLAYED_INVALID = 3.0
"""A throw that looks invalid is played."""
ON_CHECKER = 0.7
"""Where a die may lie on a checker, half the players throw again all the same."""
LATE_DICE = 1.0
"""The play began before its dice were seen."""
PREMATURE_ROLL = 3.8
OTHER_HALF = 2.0
"""A throw into the half that a player has lately never used."""
OTHER_COLOUR = 3.0
"""A throw with the opponent's dice."""
OTHER_HALF_AND_COLOUR = 7.5
"""Both at once, which another set of dice does not explain."""
LOWER_DIE = 0.7
"""Opening with the lower die in one's own half. At home, dice land anywhere."""
OPENING_DOUBLES = 3.0
"""Some homes let the winner of the opening roll throw again."""
NO_THROW = 0.2
NEEDLESS_THROW = 0.5
"""A closed-out player usually does not throw, but may."""
UNCERTAIN_ROLL = 0.7
"""A roll that costs more than this, yet is sure, was settled by the play."""
UNSUPPORTED_ROLL = 0.03
"""The most that a sure roll may cost when no checker moves to bear it out."""

# The end of a turn
PLAYED_ON = 4.2
"""The mover goes on after lifting the dice, where that is allowed or the play was whole."""
PLAYED_ON_REGARDLESS = 14.0
"""The mover goes on with a turn that was declared over. So dear that work in progress no longer excuses anything."""
KNOCKED = 6.0
"""Between turns, checkers are out of place for now, and nobody played them there."""
DICE_LEFT = 2.0
"""The opponent moves, with no throw seen, while the mover's dice still lie there."""

# Time that was not seen
UNSEEN_THROW = 2.5
"""A turn's dice were never found. What it takes to throw that roll is added."""
UNSEEN_TURN = 6.0
"""A whole turn went by, between two that were seen."""
BLIND_TURN = 0.5
"""Either of them, while the camera was blind for long enough."""
SECONDS_A_TURN = 3.0
"""Each blind spell of this length makes room for one more turn."""
ANY_ROLL = math.log(18)
ANY_PLAY = ANY_ROLL + 2.5
"""Checkers have moved, and nobody has yet asked which roll would allow that."""
SKIPPED_TURN = 9.0
"""One player moves twice running."""
LOST = 21.0
"""Nothing leads to the board as it stands, and the game goes on from there."""

# The cube
DOUBLE = 1.0
ANSWER = 0.5
CUBE_TIDIED = 2.0
"""The cube moves, and means nothing by it."""
CUBE_PUT_AWAY = 1.0
"""An owned cube goes back to the middle, as it does before the next game."""
CUBE_MISPLACED = 4.0
"""It lies where its state does not put it."""
OFFERED_ASIDE = 1.5
"""It is offered on the bar or the rail, and not among the checkers."""
OFFER_FACE = 5.3
KEPT_FACE = 2.4
CENTRED_FACE = 4.0
"""The most that a wrong face costs: on a cube that is offered, owned, or centred. Faces are often misread."""
UNSEEN_OFFER = 1.0
"""The cube went straight to the taker, as far as was seen. It costs nothing if its place stood empty meanwhile."""
HIDDEN_DOUBLE = 2.0
"""A double and its take went by while the cube was not in sight."""
UNSEEN_TAKE = 0.5
CUBE_LEFT_ON_OFFER = 3.0
"""The game goes on after a double, with the cube out of sight, or left where it was offered."""
WITHDRAWN = 4.5
"""A cube goes back to the middle, and the game is not over."""
IRREGULAR_DOUBLE = 3.0
"""A double that is forbidden or premature."""
UNLIKELY_DOUBLER = 2.0
"""Added for a premature double before any move, or a double after the roll once a checker has moved or none can."""

# Games
AFTER_THE_GAME = 3.0
"""The most that a board can cost once the game is over."""
THROW_AFTER_THE_GAME = 2.0
NOT_PLAYED_OUT = 2.0
"""The board is swept, or the recording ends, with the game undecided."""
LEFT_OVER_DICE = 2.0
"""Dice that lay there long before the board was set up are its opening roll."""
WRONG_SET_UP = 7.0
ONE_HALF = 5.0
"""An opening roll whose dice both land in one half, or a later roll with one in each."""
OTHER_START = 2.0
"""The roll, or the player on roll, that a recording was said to begin with is wrong."""
UNKNOWN_START = 13.0
"""The game was under way when it was first seen."""
PER_PIP = 0.03
"""For each pip that it has more to go than by another way of numbering its points."""
