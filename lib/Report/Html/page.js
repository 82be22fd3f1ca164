// Joins the controls, the table and the detail to the view.
"use strict";

const archNames = data.archs.map((arch) => arch.name);

/** The view's kernel, on the architecture nearest to what it asks for. Failing that, the first row. */
function chosenKernel(view, rows) {
  const versions = kernelsById.get(view.kernel);
  if (!versions) return data.findings[view.finding]?.kernels.length === 0 ? null : rows[0];
  const on = (name) => versions.find((kernel) => kernel.arch.name === name);
  return on(view.arch) ?? on(view.on) ?? versions[0];
}

function show() {
  const view = readView();
  // A link may come from another run.
  if (!archNames.includes(view.arch)) view.arch = "";
  for (const key of ["launch", "finding"]) if (!/^\d+$/.test(view[key])) view[key] = "";
  if (byId("search").value !== view.q) byId("search").value = view.q;
  byId("arch").value = view.arch;
  byId("only-findings").checked = Boolean(view.only);

  const rows = rowsOf(view);
  const kernel = chosenKernel(view, rows);
  showTable(view, rows, kernel);
  showDetail(view, kernel);
}

/** Keeps the kernel that is shown, unless the filter leaves it out. */
function filterBy(changes, gesture) {
  const stays = rowsOf({ ...readView(), ...changes }).includes(byId("detail").kernel) && readView().kernel;
  changeView({ ...(stays ? {} : choiceOf(null)), ...changes, page: "" }, gesture);
}

function start() {
  showOverview();
  byId("arch").append(...archNames.map((name) => html("option", {}, name)));
  const keepKernel = () => (readView().kernel ? {} : choiceOf(byId("detail").kernel));
  drawHeadings((sort) => changeView({ sort, page: readView().kernel && 1 }));
  byId("search").addEventListener("input", ({ target }) => filterBy({ q: target.value }, "search"));
  byId("only-findings").addEventListener("change", ({ target }) => filterBy({ only: target.checked ? 1 : "" }));
  byId("arch").addEventListener("change", ({ target: { value } }) =>
    changeView({ ...keepKernel(), arch: value, ...(value && { on: value }), page: "" }),
  );
  for (const id of ["previous", "next"]) byId(id).addEventListener("click", ({ target }) => changeView({ page: target.value }));
  for (const event of ["viewchange", "hashchange"]) addEventListener(event, show);
  show();
  const { kernel, finding } = readView();
  if (kernel || finding) revealDetail();
}

start();
