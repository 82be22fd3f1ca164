// Gives each kernel an id for the URL, and a label that is short and still tells it from the others.
"use strict";

const LONG_NAME = 64;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** FNV-1a, since a name can be too long for a link. */
function hash(text) {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x1000193);
  return (value >>> 0).toString(36);
}

/** A kernel has the same id on each architecture, and in the next run. */
function assignIds(kernels) {
  for (const [id, namesakes] of groupBy(kernels, (kernel) => hash([kernel.name, kernel.location, kernel.symbol].join())))
    for (const onArch of groupBy(namesakes, (kernel) => kernel.arch).values())
      onArch.forEach((kernel, index) => (kernel.id = index ? `${id}-${index + 1}` : id));
}

/** Keeps both ends of a text. */
function elide(text, most) {
  return text.length <= most ? text : `${text.slice(0, most / 2)}\u2026${text.slice(-most / 2)}`;
}

/** Of long names of one shape, keeps the words in which they differ. */
function shortNames(names) {
  const labels = new Map(names.map((name) => [name, name]));
  const split = names.filter((name) => name.length > LONG_NAME).map((name) => [name, name.match(/\w+|\W+/g)]);
  const stemOf = (name) => (name.includes("<") ? name.slice(0, name.indexOf("<") + 1) : "");
  for (const family of groupBy(split, ([name, words]) => `${stemOf(name)} ${words.length}`).values()) {
    const [first, model] = family[0];
    const differs = model.map((word, index) => family.some(([, words]) => words[index] !== word));
    for (const [name, words] of family) {
      const kept = words.filter((_, index) => differs[index]).join(", ");
      const label = stemOf(first) && kept ? `${elide(stemOf(name), LONG_NAME)}\u2026 ${kept} \u2026>` : name;
      labels.set(name, elide(label, label === name ? LONG_NAME : 2 * LONG_NAME));
    }
  }
  // Where the difference was cut out, the text around it is shown.
  for (const alike of groupBy(names, (name) => labels.get(name)).values()) {
    if (alike.length === 1) continue;
    let at = 0;
    while (alike.every((name) => name[at] === alike[0][at])) at++;
    for (const name of alike)
      labels.set(name, `${name.slice(0, 24)}\u2026${name.slice(Math.max(at - 16, 0), at + 24)}\u2026`);
  }
  return labels;
}

/** Sets `label`, and `place`, which stands beside it. */
function assignLabels(kernels) {
  const labels = shortNames([...new Set(kernels.map((kernel) => kernel.name))]);
  for (const kernel of kernels) Object.assign(kernel, { label: labels.get(kernel.name), place: kernel.location || kernel.input || "" });
  const qualifiers = [(kernel) => kernel.input && `in ${kernel.input}`, (kernel) => elide(kernel.symbol ?? "", LONG_NAME), (kernel) => kernel.id];
  for (const qualifier of qualifiers)
    for (const alike of groupBy(kernels, (kernel) => [kernel.label, kernel.place, kernel.arch.name].join()).values())
      if (new Set(alike.map(qualifier)).size > 1)
        for (const kernel of alike) kernel.place = joined([kernel.place, qualifier(kernel)], ", ");
}
