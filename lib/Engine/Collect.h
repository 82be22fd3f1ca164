// Schedules the queries of a run, and makes each input's facts from them.

#ifndef RURE_LIB_ENGINE_COLLECT_H
#define RURE_LIB_ENGINE_COLLECT_H

#include "DeviceSide.h"

namespace rure {

/// The facts do not depend on the order in which the queries end.
class FactCollector {
public:
  FactCollector(Inputs &Run, const RunOptions &Options);

  /// Scans every source, and joins the calls between them. Host facts never
  /// change afterwards.
  void makeHostFacts(Workers &Threads);

  // Threads may call these at once, for different groups.

  /// Replaces the builds of \p Files by ones that meet their needs.
  void makeBuilds(llvm::ArrayRef<Input *> Files, Scheduler &Pool);
  /// Frees what only the checks of \p Files read, such as the kernels' bodies.
  void release(InputGroup Files);

private:
  void noteHostError(Input &File, const HostFacts &Host);

  Inputs &Run;
  const RunOptions &Options;
  /// For the sources whose command could be read.
  std::map<const Input *, std::unique_ptr<DeviceSide>> Sources;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_COLLECT_H
