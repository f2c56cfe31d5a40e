"""The display's pages: play, a page with a diagram, and the menu."""

from collections import Counter

from controller.feedback import wording
from controller.feedback.canvas import BOLD, LEAST_PX, REGULAR, Align, Box, ScreenCanvas, text_width
from controller.feedback.captions import Caption, Tone, banner_for, caption_for
from controller.feedback.lighting import next_move
from controller.feedback.palette import Ink
from controller.feedback.pieces import (
    DIAGRAM_HEIGHT,
    DIAGRAM_WIDTH,
    MOST_ARROWS,
    ScreenDiagram,
    draw_checker,
    draw_cube,
    draw_die,
    draw_qr_code,
)
from controller.feedback.screen import HEIGHT, WIDTH, Screen
from controller.feedback.view import ClockFace, MenuPage, Trouble, View
from controller.referee.progress import Phase
from controller.rules import Shift, Side

MARGIN = 6
TITLE = Box(0, 0, WIDTH, 34)
SCORES = Box(0, 0, WIDTH, 42)
FOOTER = Box(0, HEIGHT - 22, WIDTH, 22)
BANNER = Box(0, HEIGHT - 38, WIDTH, 38)
MENU_ROWS = 5

_INKS = {
    Tone.PLAIN: Ink.WHITE,
    Tone.GOOD: Ink.GREEN,
    Tone.ADVICE: Ink.BLUE,
    Tone.WARNING: Ink.AMBER,
    Tone.ERROR: Ink.RED,
}


def draw_screen(view: View) -> Screen:
    return lay_out(view).pixels


def lay_out(view: View) -> ScreenCanvas:
    canvas = ScreenCanvas()
    if view.menu:
        _menu_page(canvas, view, view.menu)
        return canvas
    caption, banner = caption_for(view), banner_for(view)
    place = BANNER
    if _wants_diagram(view):
        place = BANNER._replace(y=0)
        _diagram_page(canvas, view, caption)
    elif view.link and Trouble.NO_BOARD in view.troubles and not view.state.games:
        _welcome_page(canvas, view, caption)
    else:
        _play_page(canvas, view, caption, BANNER.y if banner else FOOTER.y)
    if banner:
        canvas.fill(place, _INKS[banner.tone])
        canvas.text(banner.headline, place.inset(MARGIN), 20, _on(banner.tone), weight=BOLD, across=Align.MIDDLE)
    return canvas


def _on(tone: Tone) -> Ink:
    return Ink.WHITE if tone is Tone.ERROR else Ink.BLACK


def _wants_diagram(view: View) -> bool:
    progress, coaching = view.progress, view.coaching
    if not view.live or view.state.over or (coaching.blunder and progress.phase is not Phase.RESTORE):
        return False
    if view.tournament and view.clock and view.clock.flagged:
        return False
    guided = progress.phase is Phase.RESTORE or (progress.phase is Phase.SET_UP and not view.silent)
    return guided or bool(progress.fault or coaching.suggestion)


def _title(canvas: ScreenCanvas, text: str, tone: Tone) -> None:
    canvas.fill(TITLE, Ink.SLATE if tone is Tone.PLAIN else _INKS[tone])
    ink = Ink.WHITE if tone is Tone.PLAIN else _on(tone)
    canvas.text(text, TITLE.inset(MARGIN), 25, ink, weight=BOLD, across=Align.MIDDLE)


def _play_page(canvas: ScreenCanvas, view: View, caption: Caption, floor: int) -> None:
    _scores(canvas, view)
    top = SCORES.height + 4
    if view.clock:
        _clocks(canvas, view.clock, Box(0, top, WIDTH, 64 if view.silent else 46))
        top += 68 if view.silent else 48
    moving = view.live and view.progress.phase is Phase.MOVE
    left = _dice(canvas, view, MARGIN, top + 3, 44 if view.clock else 56) if moving else 0
    headline = Box(left + MARGIN, top, WIDTH - left - 2 * MARGIN, 50 if view.clock else 62)
    canvas.text(caption.headline, headline, 30, _INKS[caption.tone], weight=BOLD, across=Align.MIDDLE)
    body = Box(MARGIN, headline.y + headline.height, WIDTH - 2 * MARGIN, floor - headline.y - headline.height)
    if moving and view.plays and not caption.detail:
        _plays(canvas, view.plays, body)
    elif body.height > LEAST_PX * 2 or floor == FOOTER.y:
        canvas.text(caption.detail, body, 24, Ink.WHITE, across=Align.MIDDLE)
    _footer(canvas, view)


def _scores(canvas: ScreenCanvas, view: View) -> None:
    """Light on the left and dark on the right, with the side whose turn it is underlined."""
    canvas.fill(SCORES, Ink.PANEL)
    score = view.state.match.capped_score
    for side in Side:

        def placed(x: int, width: int, y: int = 0, height: int = SCORES.height - 3, *, side: Side = side) -> Box:
            return Box(x if side is Side.LIGHT else WIDTH - x - width, y, width, height)

        outwards = Align.START if side is Side.LIGHT else Align.END
        draw_checker(canvas, placed(13, 1).x, 19, 9, side)
        canvas.text(view.state.name(side), placed(27, 84), 19, across=outwards, may_cut=True)
        canvas.text(str(score.of(side)), placed(112, 45), 33, weight=BOLD, across=Align.MIDDLE)
        if side is view.progress.side and view.live and not view.silent:
            canvas.fill(placed(0, WIDTH // 2 - 2, SCORES.height - 4, 4), Ink.GREEN)
    canvas.fill(Box(WIDTH // 2 - 1, 8, 2, 24), Ink.SLATE)


def _clocks(canvas: ScreenCanvas, clock: ClockFace, box: Box) -> None:
    width = (box.width - 52) // 2
    for side, x in zip(Side, (box.x, box.x + box.width - width), strict=True):
        running = clock.running and clock.turn is side
        ground = Ink.RED if clock.flagged is side else Ink.WHITE if running else Ink.PANEL
        ink = (
            Ink.BLACK if ground is Ink.WHITE else Ink.AMBER if clock.turn is side and ground is Ink.PANEL else Ink.WHITE
        )
        face = Box(x, box.y, width, box.height)
        canvas.fill(face, ground, 5)
        canvas.text(_minutes(clock.of(side)), face.inset(3), 42, ink, weight=BOLD, across=Align.MIDDLE)
    if clock.turn and clock.delay:
        middle = Box(box.x + width, box.y, 52, box.height)
        canvas.text(str(clock.delay), middle, 30, Ink.GREEN, weight=BOLD, across=Align.MIDDLE)


def _minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def _dice(canvas: ScreenCanvas, view: View, x: int, y: int, size: int) -> int:
    """Draws the roll with the dice that are used up dimmed, and returns its right edge."""
    roll, stage = view.progress.roll, view.progress.stage
    if roll is None:
        return x
    left = Counter(stage.remaining if stage and not view.progress.fault else roll.dice)
    for index, value in enumerate((roll.high, roll.low)):
        # Each die of a double stands for two moves.
        played = left[value] <= (2 * (1 - index) if roll.is_double else 0)
        draw_die(canvas, x + index * (size + MARGIN), y, size, value, played=played)
    return x + 2 * size + MARGIN


def _plays(canvas: ScreenCanvas, plays: tuple[str, ...], box: Box) -> None:
    """Lists as many plays as fit in columns, and the number of the rest."""
    size = 24 if len(plays) <= 3 and box.height >= 28 * len(plays) else 17
    plays = tuple(play.replace(" ", "  ") for play in plays)
    pitch, rows = size + 4, box.height // (size + 4)
    columns = max(1, min(len(plays), box.width // (max(text_width(play, size) for play in plays[:24]) + 14)))
    cells = list(plays)
    if rows and len(cells) > rows * columns:
        cells[rows * columns - 1 :] = [f"+{len(cells) - rows * columns + 1}"]
    top = box.y + (box.height - pitch * -(-len(cells) // columns)) // 2
    for index, cell in enumerate(cells if rows else ()):
        row, column = divmod(index, columns)
        place = Box(box.x + column * box.width // columns, top + row * pitch, box.width // columns, pitch)
        canvas.text(cell, place, size, Ink.GREY if cell[0] == "+" else Ink.SILVER, across=Align.MIDDLE)


def _footer(canvas: ScreenCanvas, view: View) -> None:
    """The terms of the match, the pip counts, and the cube: in the middle, or on its owner's side."""
    match, lang = view.state.match, view.language
    canvas.fill(FOOTER, Ink.PANEL)
    texts = [wording.terms_text(lang, match)]
    if view.pips:
        texts.append(lang.gettext("Pips {light}:{dark}", light=view.pips[0], dark=view.pips[1]))
    if view.cube_in_play:
        x = {Side.LIGHT: 2, Side.DARK: WIDTH - 42, None: WIDTH // 2 - 20}[match.cube.owner]
        draw_cube(canvas, Box(x, HEIGHT - 28, 40, 28), match.cube.value)
    elif not view.pips:
        canvas.text(texts[0], FOOTER, 16, Ink.SILVER, across=Align.MIDDLE)
        return
    elif match.crawford:
        texts[0] = lang.gettext("Crawford game")
    owner = match.cube.owner if view.cube_in_play else None
    lefts = {Side.LIGHT: (42, 181), Side.DARK: (0, 139), None: (0, 181)}[owner]
    for text, left in zip(texts, lefts, strict=False):
        canvas.text(text, Box(left, FOOTER.y, 139, FOOTER.height), 16, Ink.SILVER, across=Align.MIDDLE)


def _diagram_page(canvas: ScreenCanvas, view: View, caption: Caption) -> None:
    progress, suggestion = view.progress, view.coaching.suggestion
    _title(canvas, caption.headline, caption.tone)
    top = FOOTER.y - DIAGRAM_HEIGHT - 3
    reason = Box(MARGIN, BANNER.height, WIDTH - 2 * MARGIN, top - BANNER.height)
    canvas.text(caption.detail, reason, 30 if suggestion else 22, weight=BOLD, across=Align.MIDDLE)

    viewer = view.coaching.computer.opponent if view.coaching.computer else progress.side
    viewer = viewer or next(side for side in Side if not view.sits_on_top(side))
    home_on_left = progress.seating is not None and progress.seating.home_on_left != view.sits_on_top(viewer)
    diagram = ScreenDiagram(2, top, viewer, home_on_left)
    wanted = progress.position or view.state.position
    if progress.fault:
        diagram.draw(canvas, progress.board or wanted, progress.put_back, Ink.RED)
    elif suggestion and progress.phase is Phase.MOVE:
        step = next_move(view, suggestion)
        steps = [step if isinstance(step, Shift) else Shift(suggestion.side, step.start, step.end)] if step else []
        diagram.draw(canvas, progress.board or wanted, steps, Ink.BLUE)
    elif progress.board and 0 < len(progress.put_back) <= MOST_ARROWS:
        diagram.draw(canvas, progress.board, progress.put_back, Ink.AMBER)
    else:
        diagram.draw(canvas, wanted)

    aside = Box(DIAGRAM_WIDTH + 8, top, WIDTH - DIAGRAM_WIDTH - 10, DIAGRAM_HEIGHT + 2)
    words = caption.lesson or caption.remedy
    if progress.roll and not caption.lesson:
        size = 36 if words else 56
        _dice(canvas, view, aside.x + (aside.width - 2 * size - MARGIN) // 2, aside.y + (0 if words else 34), size)
        aside = Box(aside.x, aside.y + size + 2, aside.width, aside.height - size - 2)
    if not words and view.link and not view.state.games:
        draw_qr_code(canvas, aside, view.link)
    canvas.text(words, aside, 19, Ink.SILVER, across=Align.MIDDLE)
    _small_footer(canvas, view)


def _small_footer(canvas: ScreenCanvas, view: View) -> None:
    """Draws the score with the clocks or the names, for a page that has no room for them elsewhere."""
    canvas.fill(FOOTER, Ink.PANEL)
    score = view.state.match.capped_score
    canvas.text(f"{score.light} : {score.dark}", FOOTER, 17, weight=BOLD, across=Align.MIDDLE)
    for side, across in zip(Side, (Align.START, Align.END), strict=True):
        box = Box(MARGIN if side is Side.LIGHT else WIDTH - MARGIN - 115, FOOTER.y, 115, FOOTER.height)
        text = _minutes(view.clock.of(side)) if view.clock else view.state.name(side)
        canvas.text(text, box, 17, Ink.SILVER, across=across, may_cut=True)


def _welcome_page(canvas: ScreenCanvas, view: View, caption: Caption) -> None:
    _title(canvas, caption.headline, caption.tone)
    draw_qr_code(canvas, Box(MARGIN, TITLE.height + 4, 176, HEIGHT - TITLE.height - 8), view.link)
    text = f"{caption.detail}\n\n{view.language.gettext('Scan to see the picture.')}"
    canvas.text(text, Box(188, TITLE.height + 4, WIDTH - 192, HEIGHT - TITLE.height - 8), 19, across=Align.MIDDLE)


def _menu_page(canvas: ScreenCanvas, view: View, menu: MenuPage) -> None:
    _title(canvas, menu.title, Tone.PLAIN)
    if menu.link:
        draw_qr_code(canvas, Box(0, TITLE.height, WIDTH, HEIGHT - TITLE.height), menu.link)
        return
    pitch = (FOOTER.y - TITLE.height - 4) // MENU_ROWS
    first = max(0, min(menu.cursor - MENU_ROWS // 2, len(menu.items) - MENU_ROWS))
    for row, label in enumerate(menu.items[first : first + MENU_ROWS]):
        box = Box(2, TITLE.height + 2 + row * pitch, WIDTH - 12, pitch)
        chosen = first + row == menu.cursor
        if chosen:
            canvas.fill(box, Ink.BLUE, 5)
        canvas.text(label, box.inset(8), 23, Ink.BLACK if chosen else Ink.WHITE, weight=BOLD if chosen else REGULAR)
    if len(menu.items) > MENU_ROWS:
        step = pitch * MENU_ROWS / len(menu.items)
        canvas.fill(Box(WIDTH - 6, TITLE.height + 2 + round(first * step), 4, round(MENU_ROWS * step)), Ink.GREY)
    canvas.fill(FOOTER, Ink.PANEL)
    keys = view.language.gettext("Turn buttons move · Undo goes back")
    canvas.text(keys, FOOTER, LEAST_PX, Ink.SILVER, across=Align.MIDDLE)
