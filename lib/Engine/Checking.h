// Runs the checks on a unit, unless the cache has what they would say.

#ifndef RURE_LIB_ENGINE_CHECKING_H
#define RURE_LIB_ENGINE_CHECKING_H

#include "rure/Cache/Memo.h"
#include "rure/Checks/Checks.h"

namespace rure {

/// For the units as they are when it is made. Thread-safe.
class CachedChecks {
public:
  CachedChecks(const WholeProgram &Program, Memo &Cache)
      : Program(Program), Cache(Cache) {}

  UnitResult check(const Unit &Checked, const CheckOptions &Options);

private:
  /// The units whose facts bear on one another's findings.
  struct Group {
    std::once_flag Digested;
    Digest Facts = {};
  };

  const WholeProgram &Program;
  Memo &Cache;
  std::mutex Lock;
  /// By the first member.
  std::map<const Unit *, Group> Groups;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_CHECKING_H
