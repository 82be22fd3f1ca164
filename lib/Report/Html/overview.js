// The first screen: what fails, where, and what was not checked.
"use strict";

/** Starts with a few items, since there can be thousands. */
function drawList(items, atFirst, draw) {
  const list = html("ul", { class: "list" });
  const more = html("button", { click: () => add(100) });
  const add = (count) => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + count).map((item) => html("li", {}, draw(item))));
    more.hidden = list.children.length === items.length;
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
  };
  add(atFirst);
  return [list, more];
}

function drawListedFinding(finding) {
  const kernel = finding.kernels.find((each) => each.failing) ?? finding.kernels[0];
  const link = viewLink({ ...choiceOf(kernel), finding: finding.index }, { class: "code" }, revealDetail, finding.location);
  const said = joined([finding.check, finding.archs.join(", "), finding.fixes.length && "has a fix"]);
  return [link, html("span", { class: "quiet" }, ` ${said}`), html("p", {}, finding.message.replace(/^'[^']+'/, (name) => elide(name, LONG_NAME)))];
}

const drawListedNote = ([location, message]) => [location && html("span", { class: "code" }, `${location}: `), message];

/** Each place counts once, over its instantiations, callers and architectures. */
function countSites(archs, isCounted) {
  const launches = archs.flatMap((arch) => arch.kernels).flatMap((kernel) => kernel.launches);
  const places = launches.filter(isCounted).map((launch) => launch.location);
  return new Set(places.concat(archs.flatMap((arch) => arch.otherFailing))).size;
}

function verdict() {
  const failing = countSites(data.archs, (launch) => launch.error);
  const incomplete =
    data.problems.length > 0 &&
    (data.filesSkipped ? `${counted(data.filesSkipped, "file was", "files were")} not analysed in full` : "The run is incomplete");
  const text = joined([failing && counted(failing, "launch fails", "launches fail"), incomplete, tally(data.findings)]);
  const isBad = failing || incomplete || countErrors(data.findings);
  return { text: text || "No findings", style: isBad ? "error" : text ? "warning" : "good" };
}

function drawArchSummary(arch) {
  if (!arch.maxWarps) return html("span", { class: "warning" }, `${arch.name}: unsupported`);
  const failing = countSites([arch], (launch) => launch.error);
  const errors = countErrors(data.findings.filter((finding) => finding.archs.includes(arch.name)));
  const parts = [
    counted(arch.kernels.length, "kernel"),
    counted(countSites([arch], () => true), "launch", "launches"),
    failing ? `${number(failing)} failing` : errors && counted(errors, "error"),
  ];
  return html("span", { class: failing || errors ? "error" : "" }, `${arch.name}: ${joined(parts, ", ")}`);
}

function showOverview() {
  const { text, style } = verdict();
  document.title = `${text} \u2013 launch plan`;
  const errors = data.findings.filter(isError);
  const warnings = data.findings.filter((finding) => !isError(finding));
  const folded = (id, title, isOpen, ...parts) => Object.assign(html("details", { id }, html("summary", {}, title), parts), { open: isOpen });
  fill(byId("overview"), {}, [
    html("h1", { class: style }, text),
    html("p", { class: "quiet" }, `rure-tidy's launch plan of ${counted(data.files, "file")}${data.compilers && `, by ${data.compilers}`}`),
    html("div", { class: "chips" }, data.archs.map(drawArchSummary)),
    data.archs.map(({ name, note }) => note && html("p", { class: "warning" }, `${name}: ${note}`)),
    data.problems.length > 0 && html("div", { id: "problems", class: "error" }, drawList(data.problems, 3, drawListedNote)),
    errors.length > 0 && html("div", { id: "errors" }, drawList(errors, 5, drawListedFinding)),
    warnings.length > 0 && folded("warnings", counted(warnings.length, "warning"), errors.length === 0, drawList(warnings, 5, drawListedFinding)),
    data.remarks.length > 0 && folded("remarks", `${counted(data.remarks.length, "remark")} on what was not checked`, false, drawList(data.remarks, 10, drawListedNote)),
  ]);

  const limits = data.archs.map(({ name, provenance }) => provenance && `Limits of ${name}: ${provenance}.`);
  const sentences = [...data.assumptions, "Shared memory, local memory and spills are in bytes.", ...limits];
  fill(byId("assumptions"), {}, sentences.map((sentence) => sentence && html("li", {}, sentence)));
}
