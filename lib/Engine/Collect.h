// Schedules the queries of a run, and makes each input's facts from them.

#ifndef RURE_LIB_ENGINE_COLLECT_H
#define RURE_LIB_ENGINE_COLLECT_H

#include "DeviceSide.h"

namespace rure {

/// The facts do not depend on the order in which the queries end.
class FactCollector {
public:
  FactCollector(Inputs &Run, const RunOptions &Options, Scheduler &Pool);

  /// Scans every source, and joins the calls between them. Host facts never
  /// change afterwards.
  void makeHostFacts();

  /// Replaces the builds of \p Files by linked ones that meet their needs.
  void makeBuilds(llvm::ArrayRef<Input *> Files);

private:
  void noteHostError(Input &File, const HostFacts &Host);

  Inputs &Run;
  const RunOptions &Options;
  Scheduler &Pool;
  /// For the sources whose command could be read.
  std::map<const Input *, DeviceSide> Sources;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_COLLECT_H
