// Shows one kernel: its resource usage, curves, launches and findings.
"use strict";

function drawMessage({ label, location, message, check, line, source }) {
  const lines = source.map(([at, text]) => html("span", { "data-line": at, class: at === line ? "here" : "" }, text));
  return [
    html(
      "p",
      {},
      html("b", { class: check ? label : "quiet" }, `${label}: `),
      message,
      html("span", { class: "quiet" }, ` ${location}${check ? ` [${check}]` : ""}`),
    ),
    lines.length > 0 && html("pre", {}, lines),
  ];
}

const drawFinding = (finding) =>
  html("div", { class: "finding", "data-level": finding.label }, [finding, ...finding.notes].map(drawMessage));

function drawLaunches(kernel, chosen, choose) {
  const titles = ["Launch", "Threads", "Dynamic shared", "Blocks/SM", "Occupancy", "Limited by"];
  const align = (index) => (index > 0 && index < titles.length - 1 ? "number" : "");
  const rows = kernel.launches.map(({ location, block, dynamic, point }) => {
    const bytes = dynamic == null && point ? `unknown; taken as ${number(point.dynamic)}` : number(dynamic);
    const result = point ? [number(point.blocks), occupancy(point.warps, kernel.arch), point.limitedBy] : ["", "", ""];
    const cells = [location, number(block), bytes, ...result].map((text, index) =>
      html("td", { class: `${align(index)} ${point?.warps === 0 ? "error" : ""}` }, text),
    );
    return point ? choosableRow(point === chosen, () => choose(point), cells) : html("tr", {}, cells);
  });
  const head = html("tr", {}, titles.map((title, index) => html("th", { class: align(index) }, title)));
  return html("div", { class: "launches" }, html("table", {}, html("thead", {}, head), html("tbody", {}, rows)));
}

function drawCosts({ location, costsWith, costs }) {
  const titles = ["Access", "Of", "Requests", "Cost", "At best"];
  const cell = (tag) => (text, index) => html(tag, { class: index > 1 ? "number" : "" }, text);
  const rows = costs.map(([place, object, writes, shared, requests, cost, ideal]) => {
    const unit = shared ? "wavefronts" : "sectors";
    const cells = [place, `${writes ? "writes" : "reads"} ${object}`, number(requests), `${number(cost)} ${unit}`, number(ideal)];
    return html("tr", {}, cells.map(cell("td")));
  });
  return [
    html("h3", {}, `Accesses of one block at ${location}${costsWith}`),
    html("div", { class: "costs" }, html("table", {}, html("thead", {}, html("tr", {}, titles.map(cell("th")))), html("tbody", {}, rows))),
  ];
}

function describe(kernel) {
  return [
    kernel.location,
    `${kernel.arch.name}${kernel.builtFor ? `, built for ${kernel.builtFor}` : ""}`,
    kernel.compiler || "unknown compiler",
    kernel.bestWarps && `best ${occupancy(kernel.bestWarps, kernel.arch)} at ${kernel.bestSizes.join(", ")} threads`,
    `${number(kernel.constantLeft)} constant bytes left`,
    ...kernel.flags,
  ].filter(Boolean).join(" \u00b7 ");
}

function drawDetail(data, kernel) {
  const charts = html("div", { class: "charts" });
  const choose = (point) => charts.replaceChildren(...drawCharts(data.curves, kernel, point));
  const first = kernel.worstPoint ?? kernel.point;
  if (first) choose(first);
  return html(
    "div",
    {},
    html("h2", {}, kernel.name),
    html("p", { class: "quiet" }, describe(kernel)),
    kernel.note && html("p", { class: "warning" }, kernel.note),
    kernel.point && html("p", { class: "quiet" }, "No launch has a known block size; the curves are for the largest block."),
    charts,
    kernel.launches.length > 0 && [html("h3", {}, "Launches"), drawLaunches(kernel, first, choose)],
    kernel.findings.length > 0 && [html("h3", {}, "Findings"), kernel.findings.map(drawFinding)],
    kernel.launches.filter(({ costs }) => costs?.length > 0).map(drawCosts),
  );
}
