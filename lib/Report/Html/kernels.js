// Reads the page's data into one record for each kernel and architecture.
"use strict";

const data = JSON.parse(byId("data").textContent);
data.findings.forEach((finding, index) => Object.assign(finding, { index, kernels: [] }));

const isError = (finding) => finding.label === "error";
const countErrors = (findings) => findings.filter(isError).length;

function tally(findings) {
  const errors = countErrors(findings);
  const warnings = findings.length - errors;
  return joined([errors && counted(errors, "error"), warnings && counted(warnings, "warning")], ", ");
}

/** A launch's point is what would fit. `warps` is what runs, given the errors, and is absent where that is unknown. */
function readLaunch(launch) {
  const refused = Boolean(launch.error && !launch.error.starts);
  return { ...launch, refused, warps: refused ? 0 : launch.point?.warps };
}

function readKernel(kernel, arch) {
  const launches = kernel.launches.map(readLaunch);
  const rank = (launch) => (launch.refused ? -2 : launch.error ? -1 : (launch.warps ?? Infinity));
  const findings = kernel.findings.map((index) => data.findings[index]);
  const record = {
    ...kernel,
    arch,
    launches,
    findings,
    errors: countErrors(findings),
    failing: launches.filter((launch) => launch.error).length,
    worst: launches.reduce((worst, launch) => (rank(launch) < rank(worst) ? launch : worst), launches[0]),
  };
  const words = [kernel.name, kernel.location, kernel.input, arch.name, ...kernel.flags, ...findings.map(({ check }) => check)];
  record.words = joined(words, " ").toLowerCase();
  for (const finding of findings) finding.kernels.push(record);
  return record;
}

const kernels = data.archs.flatMap((arch) => (arch.kernels = arch.kernels.map((kernel) => readKernel(kernel, arch))));
assignIds(kernels);
assignLabels(kernels);

/** For each id, that kernel on each architecture. */
const kernelsById = groupBy(kernels, (kernel) => kernel.id);

const levelOf = (kernel) => (kernel.failing || kernel.errors ? "error" : kernel.findings.length ? "warning" : "");

/** A NOLINT can hide the finding of a launch that fails. */
const statusOf = (kernel) =>
  joined([kernel.failing && !kernel.errors && "a silenced error", tally(kernel.findings)], ", ");
