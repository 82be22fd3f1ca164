// Draws a finding, with its source, its notes and the text of its fixes.
"use strict";

function drawSentence({ label, location, message, check }) {
  return html(
    "p",
    {},
    html("b", { class: check ? label : "quiet" }, `${label}: `),
    message,
    html("span", { class: "quiet" }, ` ${location}${check ? ` [${check}]` : ""}`),
  );
}

function drawSource({ line, source }) {
  const lines = source.map(([at, text]) => html("span", { "data-line": at, class: at === line ? "here" : "" }, text));
  return lines.length > 0 && html("pre", {}, lines);
}

function drawHunk({ file, line, before, after, isUtf8 }) {
  const lines = (texts, sign, style) => texts.map((text) => html("span", { "data-line": sign, class: style }, text));
  const click = ({ currentTarget: button }) =>
    navigator.clipboard.writeText(`${after.join("\n")}\n`).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "The browser refused; select the lines instead"),
    );
  // A page that is served without HTTPS has no clipboard.
  const copy = isUtf8 ? navigator.clipboard && html("button", { click }, "Copy the new text") : " is not UTF-8, so a copy would change it; let rure-tidy apply this.";
  const lastLine = before.length > 1 ? `\u2013${line + before.length - 1}` : "";
  return html(
    "div",
    { class: "hunk" },
    html("p", { class: "quiet" }, `${file}:${line}${lastLine}`, copy),
    html("pre", {}, lines(before, "\u2212", "removed"), lines(after, "+", "added")),
  );
}

function drawFinding(finding, isChosen) {
  // A note does not repeat a line that was marked before.
  const lineOf = ({ location }) => location.replace(/:\d+$/, "");
  const marked = [finding, ...finding.notes].map(lineOf);
  const notes = finding.notes.map((note, index) => [drawSentence(note), marked.indexOf(lineOf(note)) > index && drawSource(note)]);
  return html(
    "div",
    { class: "finding", "data-level": finding.label, "aria-current": isChosen },
    drawSentence(finding),
    drawSource(finding),
    notes,
    finding.fixes.map((fix) => [drawSentence(fix), fix.hunks.map(drawHunk)]),
  );
}
