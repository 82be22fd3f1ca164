// Proposes another size for a block, by an edit to the one constant that the
// block and its grid come from.

#ifndef RURE_LIB_CHECKS_RESIZEREMEDY_H
#define RURE_LIB_CHECKS_RESIZEREMEDY_H

#include "rure/Analysis/LaunchOnArch.h"
#include "rure/Checks/Draft.h"

namespace rure {

struct Resizing {
  /// With no edits, its description says why the block has to stay.
  Remedy Proposal;
  /// Of the new block; 0 for none.
  unsigned Threads = 0;
};

/// A middling block is faster than the nearest that would do.
inline constexpr std::array<unsigned, 4> PreferredBlocks = {256, 128, 512, 64};

/// Takes the first of \p Sizes that suits all launches of the constant, on
/// every device. Nothing unless the block is a constant, and the kernel was
/// measured.
std::optional<Resizing>
proposeResize(LaunchOnArch &Launch,
              llvm::ArrayRef<unsigned> Sizes = PreferredBlocks);

/// For a launch that fails. The reason for keeping the block is given only
/// beside another proposal.
void offerResize(LaunchOnArch &Launch, DraftDetails &Found);

} // namespace rure

#endif // RURE_LIB_CHECKS_RESIZEREMEDY_H
