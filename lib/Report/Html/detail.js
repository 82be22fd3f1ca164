// Shows one kernel on one architecture: its launches, findings, curves and access costs.
"use strict";

function drawTable(style, titles, rows) {
  const head = html("tr", {}, titles.map(([title, align = ""]) => html("th", { class: align }, title)));
  return html("div", { class: style }, html("table", {}, html("thead", {}, head), html("tbody", {}, rows)));
}

function resultOf({ error, point, refused }, arch) {
  if (error) return [html("b", {}, refused ? "Cannot launch" : "Goes wrong"), `: ${error.message} [${error.check}]`];
  if (!point) return "Occupancy unknown";
  if (!point.warps) return `No block fits, for its ${point.limitedBy}`;
  return `${occupancy(point.warps, arch)} occupancy, ${counted(point.blocks, "block")} per SM, limited by ${point.limitedBy}`;
}

function validInputsOf({ location, validFor, followed, refused, error }, kernel) {
  if (refused) return "none";
  if (validFor) return validFor;
  // Not every condition of a failure is a bound on one input.
  if (error || kernel.findings.some((finding) => finding.location === location)) return "see the findings";
  return followed ? "no limit found" : "unknown";
}

function drawLaunches(kernel) {
  const rows = kernel.launches.map((launch, index) => {
    const { location, block, dynamic, point } = launch;
    return choosableRow(
      (opened) => changeView({ ...choiceOf(kernel), page: readView().page, launch: index }, opened ? null : "launches"),
      [
        html("td", { class: "wraps" }, location),
        html("td", { class: `wraps ${launch.error ? "error" : launch.warps === 0 ? "warning" : ""}` }, resultOf(launch, kernel.arch)),
        html("td", { class: "number" }, number(block)),
        html("td", { class: "number" }, dynamic == null && point ? `unknown; taken as ${number(point.dynamic)}` : number(dynamic)),
        html("td", { class: "wraps" }, validInputsOf(launch, kernel)),
      ],
    );
  });
  return drawTable("launches", [["Launch"], ["Result"], ["Threads", "number"], ["Dynamic shared", "number"], ["Valid inputs"]], rows);
}

function drawCosts({ location, costsWith, costs }) {
  const rows = costs.map(([place, object, writes, shared, requests, cost, ideal]) => {
    const unit = shared ? "wavefront" : "sector";
    const cells = [place, `${writes ? "writes" : "reads"} ${object}`, number(requests), counted(cost, unit), number(ideal)];
    return html("tr", {}, cells.map((text, index) => html("td", { class: index > 1 ? "number" : "" }, text)));
  });
  return [
    html("h3", {}, `Accesses of one block at ${location}${costsWith}`),
    drawTable("costs", [["Access"], ["Of"], ["Requests", "number"], ["Cost", "number"], ["At best", "number"]], rows),
  ];
}

function describe(kernel) {
  return joined([
    kernel.place,
    kernel.compiler || "unknown compiler",
    kernel.builtFor && `built for ${kernel.builtFor}`,
    `${number(kernel.registers)} registers`,
    `${number(kernel.shared)} shared and ${number(kernel.local)} local bytes`,
    kernel.spills && `${number(kernel.spills)} bytes of spills`,
    kernel.largestBlock && `at most ${number(kernel.largestBlock)} threads`,
    kernel.bestWarps && `best ${occupancy(kernel.bestWarps, kernel.arch)} at ${kernel.bestSizes.join(", ")} threads`,
    `${number(kernel.constantLeft)} constant bytes left`,
    ...kernel.flags,
  ]);
}

function drawArchChoice(kernel) {
  const chips = kernelsById.get(kernel.id).map((other) => {
    const click = () => {
      changeView({ ...choiceOf(other), arch: readView().arch && other.arch.name });
      byId("detail").querySelector('.chips [aria-current="true"]').focus();
    };
    const attributes = { class: levelOf(other), "aria-current": other === kernel, click };
    return html("button", attributes, joined([other.arch.name, statusOf(other)], ": "));
  });
  return html("div", { class: "chips" }, chips);
}

function drawBackButton() {
  const click = () => {
    byId("controls").scrollIntoView();
    byId("kernels").querySelector('tr[tabindex="0"]')?.focus();
  };
  return html("button", { id: "back", click }, "\u2191 Back to the kernels");
}

function drawDetail(kernel) {
  const errorsFirst = [...kernel.findings].sort((a, b) => isError(b) - isError(a));
  return [
    drawBackButton(),
    html("h2", {}, kernel.name),
    drawArchChoice(kernel),
    html("p", { class: "quiet" }, describe(kernel)),
    kernel.note && html("p", { class: "quiet" }, kernel.note),
    kernel.launches.length > 0 && [html("h3", {}, "Launches"), drawLaunches(kernel)],
    kernel.findings.length > 0 && html("h3", {}, "Findings"),
    errorsFirst.map((finding) => Object.assign(drawFinding(finding, false), { finding })),
    html("div", { id: "of-launch" }),
  ];
}

function drawChosenLaunch(kernel, launch) {
  const plotted = launch?.point ? launch : kernel.point ? { point: kernel.point, warps: kernel.point.warps } : null;
  return [
    plotted && [
      html("h3", {}, plotted === launch ? `Occupancy around the launch at ${launch.location}` : "Occupancy at the largest block"),
      plotted.refused && plotted.point.warps > 0 && html("p", { class: "error" }, "The curves show what would fit once its error is fixed."),
      drawLegend(),
      html("div", { class: "charts" }, drawCharts(kernel, plotted)),
    ],
    launch?.costs?.length > 0 && drawCosts(launch),
  ];
}

/** What is drawn stays while only the launch changes, so that its row keeps the focus. */
function showDetail(view, kernel) {
  const detail = byId("detail");
  const finding = data.findings[view.finding];
  const show = (node, parts) => fill(Object.assign(node, { textContent: "" }), {}, parts);
  if (!kernel) {
    detail.kernel = null;
    return show(detail, finding ? [drawBackButton(), drawFinding(finding, true)] : ["No kernel to show."]);
  }
  if (detail.kernel !== kernel) show(Object.assign(detail, { kernel }), drawDetail(kernel));
  for (const node of detail.querySelectorAll(".finding")) node.setAttribute("aria-current", node.finding === finding);

  const atFinding = kernel.launches.filter(({ location }) => location === finding?.location);
  const launch = kernel.launches[view.launch] ?? atFinding.find(({ error }) => error) ?? atFinding[0] ?? kernel.worst;
  if (launch) markChosenRow(detail.querySelector(".launches tbody"), kernel.launches.indexOf(launch));
  show(byId("of-launch"), drawChosenLaunch(kernel, launch));
}
