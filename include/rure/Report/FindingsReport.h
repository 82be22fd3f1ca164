// Findings as clang-style text, as JSON, and as fixes for other tools.

#ifndef RURE_REPORT_FINDINGSREPORT_H
#define RURE_REPORT_FINDINGSREPORT_H

#include "rure/Checks/Outcome.h"
#include "rure/Support/Output.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace rure {

/// Reads the source lines from the files, so it must come before any fix.
/// Uses colour if the stream has it enabled.
void writeFindingsText(llvm::ArrayRef<Finding> Findings, llvm::raw_ostream &OS);

/// "1 error and 2 warnings"
std::string countsText(const Outcome &Run);

/// Why the job was not done in full, a line each.
void writeProblemsText(const Outcome &Run, llvm::raw_ostream &OS);

/// The problems, the remarks and the counts, a line each.
void writeSummaryText(const Outcome &Run, bool WithFindings,
                      llvm::raw_ostream &OS);

/// docs/output.md has the format.
void writeFindingsJson(const Outcome &Run, llvm::raw_ostream &OS);

/// For clang-apply-replacements. Only the fixes in \p Chosen carry edits.
OutputFile fixesYamlFile(llvm::StringRef Path, const Outcome &Run = {},
                         llvm::ArrayRef<const Fix *> Chosen = {});

} // namespace rure

#endif // RURE_REPORT_FINDINGSREPORT_H
