// Builds elements. A string child becomes a text node, so names never become markup.
"use strict";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const byId = (id) => document.getElementById(id);

/** The chosen row is its table's one tab stop, and the arrows move it. `choose` is told if the row was opened. */
function choosableRow(choose, cells) {
  const keydown = (event) => {
    const rows = [...event.currentTarget.parentNode.querySelectorAll("tr[tabindex]")];
    const at = rows.indexOf(event.currentTarget);
    const next = rows[{ Enter: at, ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.choose(event.key === "Enter");
  };
  return Object.assign(html("tr", { tabindex: -1, click: () => choose(true), keydown }, cells), { choose });
}

function markChosenRow(body, index) {
  [...body.rows].forEach((row, at) => {
    row.setAttribute("aria-current", at === index);
    row.tabIndex = at === Math.max(index, 0) ? 0 : -1;
  });
}

const numberFormat = new Intl.NumberFormat("en-US");
const number = (value) => (value == null ? "unknown" : numberFormat.format(value));
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const occupancy = (warps, arch) => (warps ? `${Math.round((1000 * warps) / arch.maxWarps) / 10}%` : "no launch");
const joined = (parts, separator = " \u00b7 ") => parts.filter(Boolean).join(separator);
