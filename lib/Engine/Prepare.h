// Gives the sources of a run their cache, preambles and unsaved buffers.

#ifndef RURE_LIB_ENGINE_PREPARE_H
#define RURE_LIB_ENGINE_PREPARE_H

#include "Input.h"

namespace rure {

llvm::Error prepareSources(Inputs &Run, const RunOptions &Options);

} // namespace rure

#endif // RURE_LIB_ENGINE_PREPARE_H
