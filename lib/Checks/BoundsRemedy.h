// Proposes __launch_bounds__ for a kernel.

#ifndef RURE_LIB_CHECKS_BOUNDSREMEDY_H
#define RURE_LIB_CHECKS_BOUNDSREMEDY_H

#include "rure/Analysis/LaunchCensus.h"
#include "rure/Checks/Draft.h"

namespace rure {

/// Adds the attribute, or changes its numbers where it is there. Nothing where
/// that would take an edit inside a macro, or replace a named constant. The
/// description is the attribute and then \p Effect; the caller sets the judge.
std::optional<Remedy> proposeBounds(const KernelOnArch &Kernel,
                                    unsigned Threads,
                                    std::optional<unsigned> MinBlocks,
                                    llvm::StringRef Effect);

/// Bounds that let every known launch of the kernel run. They may add spills.
std::optional<Remedy> proposeFittingBounds(const KernelOnArch &Kernel);

/// The Remedy::Risk of any change to the bounds.
std::string cooperativeRisk(const KernelOnArch &Kernel);

/// The declarations in every file and for every architecture.
std::vector<KernelDeclaration> allDeclarations(const KernelOnArch &Kernel);

/// Of a kernel that uses nothing.
unsigned mostBlocks(const Architecture &Arch, unsigned Threads);

} // namespace rure

#endif // RURE_LIB_CHECKS_BOUNDSREMEDY_H
