// Draws a kernel's three occupancy curves. A curve is a list of [up to, active warps].
"use strict";

const PLOT = { width: 400, height: 208, left: 56, right: 378, top: 20, bottom: 168 };
/** No digit of a label is wider. */
const DIGIT_WIDTH = 8;

/** In the order of a point's curves. */
const AXES = [
  { title: "Threads per block", unit: "threads", tick: 256, at: (point) => point.block, sawtooth: true },
  { title: "Registers per thread", unit: "registers", tick: 64, at: (_, kernel) => kernel.registers },
  {
    title: "Shared memory per block",
    unit: "bytes",
    tick: 32768,
    tickLabel: (bytes) => `${bytes / 1024} KiB`,
    at: (point, kernel) => kernel.shared + point.dynamic,
  },
];

/** The nearest value below that gains occupancy, and the nearest above which it is lost. */
function nearestCliffs(curve, value, warps, axis, arch) {
  const cliff = ([upTo], words, result) => ({
    upTo,
    text: `${words} ${number(upTo)} ${axis.unit}: ${occupancy(result, arch)}.`,
  });
  // Each added warp is a tooth of the block curve, so only the end of launching is a cliff there.
  if (axis.sawtooth) {
    const last = curve.findLast((step) => step[1] > 0);
    return last && (last !== curve.at(-1) || value > last[0]) ? [cliff(last, "Above", 0)] : [];
  }
  const gain = curve.findLast((step) => step[0] < value && step[1] > warps);
  const loss = curve.findIndex((step, index) => step[0] >= value && curve[index + 1]?.[1] < warps);
  return [
    gain && cliff(gain, "Down to", gain[1]),
    loss >= 0 && cliff(curve[loss], "Above", curve[loss + 1][1]),
  ].filter(Boolean);
}

function drawGrid(axis, end, x, y, arch) {
  const parts = [0, 25, 50, 75, 100].flatMap((percent) => {
    const level = y((percent * arch.maxWarps) / 100);
    return [
      svg("line", { class: "rule", x1: PLOT.left, x2: PLOT.right, y1: level, y2: level }),
      svg("text", { x: PLOT.left - 6, y: level + 4, "text-anchor": "end" }, `${percent}%`),
    ];
  });
  const tick = end / axis.tick > 6 ? 2 * axis.tick : axis.tick;
  for (let value = 0; value <= end + 1; value += tick) {
    const label = (axis.tickLabel ?? number)(Math.min(value, end));
    parts.push(svg("text", { x: x(value), y: PLOT.bottom + 17, "text-anchor": "middle" }, label));
  }
  const middle = (PLOT.top + PLOT.bottom) / 2;
  return [
    parts,
    svg("text", { class: "axis", x: (PLOT.left + PLOT.right) / 2, y: PLOT.height - 5, "text-anchor": "middle" }, axis.title),
    svg("text", { class: "axis", transform: `translate(13 ${middle}) rotate(-90)`, "text-anchor": "middle" }, "Occupancy"),
  ];
}

/** The labels of two cliffs stand on their outer sides, and all stay inside the picture. */
function drawCliffs(cliffs, x) {
  const labels = cliffs.map(({ upTo }, index) => {
    const width = number(upTo).length * DIGIT_WIDTH;
    return { upTo, width, left: x(upTo) - (cliffs.length === 1 ? width / 2 : index ? -2 : width + 2) };
  });
  let room = PLOT.width;
  for (const label of labels.toReversed()) {
    label.left = Math.min(label.left, room - label.width);
    room = label.left - 4;
  }
  return labels.map(({ upTo, left, width }) => [
    svg("line", { class: "cliff", x1: x(upTo), x2: x(upTo), y1: PLOT.top - 4, y2: PLOT.bottom }),
    svg("text", { class: "cliff", x: left + width / 2, y: PLOT.top - 8, "text-anchor": "middle" }, number(upTo)),
  ]);
}

function drawLegend() {
  const dot = (style) => svg("circle", { class: style, cx: 10, cy: 6, r: 4.5 });
  const entries = [
    [svg("path", { class: "curve", d: "M0 6H20" }), "occupancy, with the rest as at this launch"],
    [dot("chosen"), "this launch"],
    [dot(""), "another launch"],
    [dot("dead"), "a launch that cannot start"],
    [svg("line", { class: "cliff", x1: 10, x2: 10, y1: 0, y2: 12 }), "the nearest step"],
    [svg("rect", { class: "step dead", width: 20, height: 12 }), "no block fits"],
  ];
  return html("p", { class: "legend quiet" }, entries.map(([mark, text]) => html("span", {}, svg("svg", { "aria-hidden": true }, mark), text)));
}

function drawChart(axis, curve, kernel, chosen, others) {
  const arch = kernel.arch;
  const end = curve.at(-1)[0];
  const x = (value) => PLOT.left + (Math.min(value, end) / end) * (PLOT.right - PLOT.left);
  const y = (warps) => PLOT.bottom - (warps / arch.maxWarps) * (PLOT.bottom - PLOT.top);
  const start = (index) => curve[index - 1]?.[0] ?? 0;

  const steps = curve.map(([upTo, warps], index) =>
    svg(
      "rect",
      {
        class: warps ? "step" : "step dead",
        x: x(start(index)),
        y: PLOT.top,
        width: x(upTo) - x(start(index)),
        height: PLOT.bottom - PLOT.top,
      },
      svg("title", {}, `Up to ${number(upTo)} ${axis.unit}: ${occupancy(warps, arch)}`),
    ),
  );
  const path = curve.map(([upTo, warps], index) => `${index ? "V" : `M${x(0)} `}${y(warps)}H${x(upTo)}`).join("");

  const value = axis.at(chosen.point, kernel);
  const cliffs = nearestCliffs(curve, value, chosen.point.warps, axis, arch);
  const dots = [...others, chosen].map((launch) => {
    const at = axis.at(launch.point, kernel);
    const style = `${launch === chosen ? "chosen" : ""} ${launch.warps ? "" : "dead"}`;
    const title = svg("title", {}, `${number(at)} ${axis.unit}: ${occupancy(launch.warps, arch)}`);
    return svg("circle", { class: style, cx: x(at), cy: y(launch.warps), r: 4.5 }, title);
  });

  const caption = curve.some(([, warps]) => warps)
    ? cliffs.map((cliff) => cliff.text).join(" ")
    : "Changing this alone cannot make it launch.";
  return html(
    "figure",
    {},
    svg(
      "svg",
      { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": `Occupancy by ${axis.title}` },
      steps,
      drawGrid(axis, end, x, y, arch),
      drawCliffs(cliffs, x),
      svg("path", { class: "curve", d: path }),
      dots,
    ),
    html("figcaption", {}, html("b", {}, `${number(value)} ${axis.unit}. `), caption),
  );
}

/** Every launch is marked by its block size, and on the other charts only where it lies on the curve. */
function drawCharts(kernel, chosen) {
  const others = kernel.launches.filter((launch) => launch.point && launch !== chosen);
  return AXES.map((axis, index) => {
    const id = chosen.point.curves[index];
    const marked = others.filter(({ point }) => index === 0 || point.curves[index] === id);
    return drawChart(axis, data.curves[id], kernel, chosen, marked);
  });
}
