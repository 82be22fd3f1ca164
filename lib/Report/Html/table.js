// The table of kernels. Only one page of rows is in the document at a time.
"use strict";

const PAGE_ROWS = 100;
const DEFAULT_SORT = "-findings";
const collator = new Intl.Collator("en", { numeric: true });

const numberColumn = (id, title, style) => ({
  id,
  title,
  style: `number ${style}`,
  key: (kernel) => kernel[id],
  text: (kernel) => number(kernel[id]),
});

const occupancyColumn = (id, title, style, warps) => ({
  id,
  title,
  style: `number ${style}`,
  key: (kernel) => (warps(kernel) == null ? null : warps(kernel) / kernel.arch.maxWarps),
  text: (kernel) => (warps(kernel) == null ? "unknown" : occupancy(warps(kernel), kernel.arch)),
});

const atLaunch = occupancyColumn("launch", "At launch", "", (kernel) => kernel.worst?.warps);

/** A narrower window drops the minor columns, and then the middling ones. */
const COLUMNS = [
  {
    id: "name",
    title: "Kernel",
    style: "wraps",
    key: (kernel) => kernel.name,
    text: (kernel) => [html("span", { class: "code", title: kernel.name }, kernel.label), " ", html("small", { class: "quiet" }, kernel.place)],
  },
  { id: "arch", title: "Arch", key: (kernel) => kernel.arch.name },
  numberColumn("registers", "Registers", "middling"),
  numberColumn("shared", "Shared", "middling"),
  numberColumn("local", "Local", "minor"),
  numberColumn("spills", "Spills", "minor"),
  numberColumn("largestBlock", "Max block", "minor"),
  occupancyColumn("best", "Best", "minor", (kernel) => kernel.bestWarps),
  {
    ...atLaunch,
    key: (kernel) => (kernel.failing ? -1 : atLaunch.key(kernel)),
    text: (kernel) => (kernel.failing ? "fails" : kernel.launches.length ? atLaunch.text(kernel) : "none seen"),
    level: (kernel) => (kernel.failing ? "error" : kernel.worst?.warps === 0 ? "warning" : ""),
  },
  {
    id: "limit",
    title: "Limited by",
    style: "middling",
    key: ({ worst }) => (worst?.error && worst.point?.warps !== 0 ? null : worst?.point?.limitedBy),
  },
  {
    id: "findings",
    title: "Findings",
    // Any error outranks any number of warnings.
    key: (kernel) => Math.max(kernel.errors, kernel.failing) * (data.findings.length + 1) + kernel.findings.length,
    text: statusOf,
    level: levelOf,
  },
];

const columnOf = (sort) => COLUMNS.find(({ id }) => id === sort.replace(/^-/, ""));
const sortOf = (view) => (columnOf(view.sort) ? view.sort : DEFAULT_SORT);
const sortedKernels = new Map();

/** Unknown values come last in either direction. */
function sortedBy(sort) {
  const sign = sort.startsWith("-") ? -1 : 1;
  const compare = ([a], [b]) => {
    if (a == null || b == null) return (a == null) - (b == null);
    return sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
  };
  if (!sortedKernels.has(sort)) {
    const { key } = columnOf(sort);
    sortedKernels.set(sort, kernels.map((kernel) => [key(kernel), kernel]).sort(compare).map(([, kernel]) => kernel));
  }
  return sortedKernels.get(sort);
}

function rowsOf(view) {
  const words = view.q.toLowerCase().split(/\s+/);
  return sortedBy(sortOf(view)).filter(
    (kernel) =>
      (!view.arch || kernel.arch.name === view.arch) &&
      (!view.only || levelOf(kernel)) &&
      words.every((word) => kernel.words.includes(word)),
  );
}

function drawRow(kernel) {
  const choose = (opened) => {
    changeView(choiceOf(kernel), opened ? null : "rows");
    if (opened) revealDetail();
  };
  const cells = COLUMNS.map(({ key, text = key, style, level }) => html("td", { class: joined([style, level?.(kernel)], " ") }, text(kernel)));
  return Object.assign(choosableRow(choose, cells), { kernel });
}

function scrollToRow(row) {
  const scroller = byId("scroller");
  const heading = byId("kernels").tHead.offsetHeight;
  const least = row.offsetTop + row.offsetHeight - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), row.offsetTop - heading);
}

/** Without a page in the view, it is the one that has the chosen kernel. */
function showTable(view, rows, chosen) {
  const lastPage = Math.max(Math.ceil(rows.length / PAGE_ROWS), 1);
  const asked = Number.parseInt(view.page) || Math.floor(rows.indexOf(chosen) / PAGE_ROWS) + 1;
  const page = Math.min(Math.max(asked, 1), lastPage);
  const first = (page - 1) * PAGE_ROWS;
  const shown = rows.slice(first, first + PAGE_ROWS);

  // The same rows stay, and so does the focus.
  const body = byId("kernels").tBodies[0];
  if (shown.length !== body.rows.length || shown.some((kernel, index) => kernel !== body.rows[index].kernel))
    body.replaceChildren(...shown.map(drawRow));
  markChosenRow(body, shown.indexOf(chosen));
  if (shown.length > 0) scrollToRow(body.querySelector('[tabindex="0"]'));

  const sort = sortOf(view);
  for (const column of COLUMNS) column.heading.removeAttribute("aria-sort");
  columnOf(sort).heading.setAttribute("aria-sort", sort.startsWith("-") ? "descending" : "ascending");
  byId("range").textContent = shown.length
    ? `${number(first + 1)}\u2013${number(first + shown.length)} of ${number(rows.length)}`
    : "No match";
  Object.assign(byId("previous"), { disabled: page === 1, value: page - 1 });
  Object.assign(byId("next"), { disabled: page === lastPage, value: page + 1 });
}

function drawHeadings(sortBy) {
  for (const column of COLUMNS) {
    const click = () => sortBy(sortOf(readView()) === column.id ? `-${column.id}` : column.id);
    column.heading = html("th", { class: column.style ?? "" }, html("button", { click }, column.title));
    byId("kernels").tHead.rows[0].append(column.heading);
  }
}
