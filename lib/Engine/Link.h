// Gives the builds of -rdc sources their resource usage after the device link.

#ifndef RURE_LIB_ENGINE_LINK_H
#define RURE_LIB_ENGINE_LINK_H

#include "Input.h"

namespace rure {

/// Links every build that is not linked yet. Gives the causes of failures.
std::vector<std::string> linkAll(InputGroup Group, const RunOptions &Options);

/// Links \p Builds as if they were those of \p File. Thread-safe.
llvm::Error linkInPlaceOf(const Input &File,
                          llvm::MutableArrayRef<Build> Builds, InputGroup Group,
                          const RunOptions &Options);

} // namespace rure

#endif // RURE_LIB_ENGINE_LINK_H
