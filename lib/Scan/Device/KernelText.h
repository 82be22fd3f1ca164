// Finds where a fix may edit a kernel's own body.

#ifndef RURE_LIB_SCAN_DEVICE_KERNELTEXT_H
#define RURE_LIB_SCAN_DEVICE_KERNELTEXT_H

#include "../Locator.h"
#include "rure/Program/DeviceFacts.h"

#include "clang/AST/Decl.h"

namespace rure {

KernelText readKernelText(const clang::FunctionDecl &Kernel, Locator &Where);

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_KERNELTEXT_H
