// Calls libnvrtc in this process.

#ifndef RURE_LIB_MEASURE_NVCC_NVRTCCALL_H
#define RURE_LIB_MEASURE_NVCC_NVRTCCALL_H

#include "rure/Measure/Frontend.h"

namespace rure {

/// \p Command is the library, that of its builtins, a source and the options.
/// The answer has the PTX, or else the log.
llvm::Expected<FrontendAnswer> callNvrtc(llvm::ArrayRef<std::string> Command);

} // namespace rure

#endif // RURE_LIB_MEASURE_NVCC_NVRTCCALL_H
