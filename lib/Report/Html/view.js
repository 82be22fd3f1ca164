// The view lives in the URL's fragment, and nowhere else. The page is drawn from that alone.
"use strict";

/** `kernel` is an id and `on` its architecture, while `arch` filters the table. `launch` and `finding` are indexes. */
const VIEW_KEYS = ["q", "arch", "only", "sort", "page", "kernel", "on", "launch", "finding"];

function readView() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(VIEW_KEYS.map((key) => [key, given.get(key) ?? ""]));
}

const urlOf = (view) => `#${new URLSearchParams(VIEW_KEYS.filter((key) => view[key] !== "" && view[key] != null).map((key) => [key, view[key]]))}`;

/** Steps of one `gesture`, such as the letters of a word, share an entry of the history. */
function changeView(changes, gesture = null) {
  const url = urlOf({ ...readView(), ...changes });
  if (url === urlOf(readView())) return;
  history[gesture && history.state === gesture ? "replaceState" : "pushState"](gesture, "", url);
  dispatchEvent(new Event("viewchange"));
}

/** The part of a view that chooses a kernel. */
const choiceOf = (kernel) => ({ kernel: kernel?.id, on: kernel?.arch.name, launch: "", finding: "", page: "" });

/** A link to a whole view. `then` runs once a plain click has drawn it. */
function viewLink(view, attributes, then, ...children) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    changeView({ ...Object.fromEntries(VIEW_KEYS.map((key) => [key, ""])), ...view });
    then();
  };
  return html("a", { ...attributes, href: urlOf(view), click }, children);
}

const isNarrow = () => matchMedia("(max-width: 46rem)").matches;

/** Scrolls to what the view has chosen. A wide window keeps the table in sight above it. */
function revealDetail() {
  const detail = byId("detail");
  if (isNarrow()) {
    detail.scrollIntoView();
    detail.focus({ preventScroll: true });
  } else if (detail.getBoundingClientRect().top > innerHeight / 2) {
    byId("controls").scrollIntoView();
  }
  const finding = detail.querySelector('.finding[aria-current="true"]');
  if (finding && finding.getBoundingClientRect().top > 0.7 * innerHeight) finding.scrollIntoView();
}
