// Schedules the compiles of a run, and fills each input's facts from them.

#ifndef RURE_LIB_ENGINE_COLLECT_H
#define RURE_LIB_ENGINE_COLLECT_H

#include "Input.h"
#include "Scheduler.h"

namespace rure {

/// Scans and measures every source, follows calls between them, and links the
/// device code. What comes out does not depend on the order of the jobs.
void collectFacts(Inputs &Run, const RunOptions &Options, Scheduler &Pool);

/// Compiles the inputs whose objects lack a figure that one of the drafts
/// needs. Returns whether there were any.
bool replaceObjects(Inputs &Run, const WholeProgram &Program,
                    const RunOptions &Options, Scheduler &Pool);

/// Adds nvcc's figures to an input that has clang's, where there is an nvcc.
/// Returns whether it did.
bool addSecondOpinion(Input &File, const RunOptions &Options);

/// Compiles again with line tables, to tell where the kernels spill.
void addSpillLines(Input &File, const RunOptions &Options);

} // namespace rure

#endif // RURE_LIB_ENGINE_COLLECT_H
