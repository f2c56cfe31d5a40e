// @ts-nocheck
// Builds elements. Text goes in as text nodes, so a player's name can never become markup.

const SVG = "http://www.w3.org/2000/svg";

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Sets attributes; `false` and `null` remove one, and `onclick` and the like add listeners. */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === false || value == null) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return node;
}

/** Replaces a node's children. Arrays are flattened, and `false` and `null` left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

export const el = (tag, attributes = {}, ...children) => fill(set(document.createElement(tag), attributes), children);
export const svg = (tag, attributes = {}, ...children) =>
  fill(set(document.createElementNS(SVG, tag), attributes), children);

/** Where a pointer event happened, in an SVG element's own units. */
export function pointIn(drawing, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
  return { x, y };
}
