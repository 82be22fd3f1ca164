// Keeps the runs of blocks, so that after an edit only the kernels and launches
// that changed are run again.

#ifndef RURE_ANALYSIS_RUNARCHIVE_H
#define RURE_ANALYSIS_RUNARCHIVE_H

#include "rure/Analysis/BlockCosts.h"
#include "rure/Program/DeviceFacts.h"

namespace rure {

struct RunArchive {
  /// Serialised, by a digest of the code, the scenario and the block.
  using Runs = std::map<std::array<uint64_t, 2>, std::string>;

  /// As simulate and costsOfBlock, from Earlier where it has them.
  Trace trace(const KernelBody &Body, const Scenario &Launch,
              const Coordinates &Block);
  BlockCosts costs(const KernelBody &Body, const Scenario &Launch,
                   const Coordinates &Block);

  Runs Earlier;
  /// All that were asked for.
  Runs Used;
};

} // namespace rure

#endif // RURE_ANALYSIS_RUNARCHIVE_H
