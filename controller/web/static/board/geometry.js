// @ts-nocheck
// Where things lie on the drawn board, in millimetres from its centre: x to the right, y towards the bottom row.
// Places are numbered as the camera sees them: the top row 0 to 11, the bottom row 12 to 23, the bar, four trays.

export const PITCH = 46;
export const CHECKER = 44;
export const BAR_WIDTH = 40;
export const FIELD = { width: 12 * PITCH + BAR_WIDTH, depth: 520 };
export const TRAY = { x: FIELD.width / 2 + 39, width: 50, depth: 214 };
export const FRAME = { width: FIELD.width + 2 * 76, depth: FIELD.depth + 2 * 26 };
export const BAR_PLACE = 24;
export const TRAYS = { topLeft: 25, topRight: 26, bottomLeft: 27, bottomRight: 28 };
export const PLACES = 29;
export const PER_SIDE = 15;

const ROW = 5; // Checkers in a row before the next go on top.
const THICKNESS = 10;
const NO_MANS_LAND = 18; // Either side of the middle line, where a checker belongs to no point.

export const sideOf = (checker) => (checker < PER_SIDE ? "light" : "dark");
export const opponent = (side) => (side === "light" ? "dark" : "light");
export const isTray = (place) => place > BAR_PLACE;
export const isTop = (place) => place < 12 || place === TRAYS.topLeft || place === TRAYS.topRight;
export const toField = ({ x, y }) => [x / FIELD.width + 0.5, y / FIELD.depth + 0.5];
export const fromField = ([x, y]) => ({ x: (x - 0.5) * FIELD.width, y: (y - 0.5) * FIELD.depth });

/** The place of a side's own point (0 is off, 25 the bar). Light sits at the bottom, its home on the right. */
export function placeOf(side, point, mirrored = false) {
  if (point === 25) return BAR_PLACE;
  if (point === 0) return (side === "light" ? TRAYS.bottomRight : TRAYS.topRight) - (mirrored ? 1 : 0);
  const fromHome = point <= 12 ? point - 1 : 24 - point;
  const top = point <= 12 === (side === "dark");
  return (top ? 0 : 12) + (mirrored ? fromHome : 11 - fromHome);
}

export function pointOf(side, place, mirrored = false) {
  return isTray(place) ? 0 : [...Array(26).keys()].find((point) => placeOf(side, point, mirrored) === place);
}

export function placeX(place) {
  if (place === BAR_PLACE) return 0;
  if (isTray(place)) return place % 2 ? -TRAY.x : TRAY.x;
  const fromBar = (place % 12) - 5.5;
  return Math.sign(fromBar) * BAR_WIDTH * 0.5 + fromBar * PITCH;
}

/** The rectangle that belongs to a place. */
export function area(place) {
  const width = place === BAR_PLACE ? BAR_WIDTH : isTray(place) ? TRAY.width : PITCH;
  const height = place === BAR_PLACE ? FIELD.depth : isTray(place) ? TRAY.depth : FIELD.depth / 2 - NO_MANS_LAND;
  const y = place === BAR_PLACE || isTop(place) ? -FIELD.depth / 2 : FIELD.depth / 2 - height;
  return { x: placeX(place) - width / 2, y, width, height };
}

/** The place under a spot, or null in the middle of the field. */
export function placeAt({ x, y }) {
  if (Math.abs(x) < BAR_WIDTH / 2) return BAR_PLACE;
  if (Math.abs(x) > FIELD.width / 2 + 8) return TRAYS.topLeft + (x > 0 ? 1 : 0) + (y > 0 ? 2 : 0);
  if (Math.abs(y) < NO_MANS_LAND) return null;
  const fromBar = Math.min(5, Math.floor((Math.abs(x) - BAR_WIDTH / 2) / PITCH));
  return (y > 0 ? 12 : 0) + (x > 0 ? 6 + fromBar : 5 - fromBar);
}

/** Where the checkers of a place lie, in order. */
export function slots(place, stack) {
  const sign = isTop(place) ? -1 : 1;
  return stack.map((checker, index) => {
    if (isTray(place)) return { x: placeX(place), y: sign * (FIELD.depth / 2 - (index + 0.7) * THICKNESS) };
    if (place === BAR_PLACE) {
      const before = stack.slice(0, index).filter((other) => sideOf(other) === sideOf(checker)).length;
      return { x: 0, y: (sideOf(checker) === "light" ? 1 : -1) * ((before % 4) + 0.9) * CHECKER };
    }
    let level = 0;
    for (; index >= Math.max(ROW - level, 1); level++) index -= Math.max(ROW - level, 1);
    return { x: placeX(place), y: sign * (FIELD.depth / 2 - (index + 0.5 + Math.min(level, ROW - 1) / 2) * CHECKER) };
  });
}
