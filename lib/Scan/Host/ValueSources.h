// Says what is being guessed when a host value is left unknown.
//
// An error needs a run that reaches the launch, so it matters whether a guard's
// unknown can take any value. That of atoi(argv[1]) can. That of a counter in a
// static, or of a number that went through another thread, is fixed by the
// program, and the guard may never hold.

#ifndef RURE_LIB_SCAN_HOST_VALUESOURCES_H
#define RURE_LIB_SCAN_HOST_VALUESOURCES_H

#include "Reachability.h"
#include "rure/Program/Approximation.h"

namespace rure {

class HostModule;

bool isParameterOfMain(const llvm::Value *V);

class ValueSources {
public:
  explicit ValueSources(HostModule &Host);

  struct Origin {
    /// Nothing for a free input: one that comes only from main's arguments,
    /// the C and C++ libraries' input functions, and the status of CUDA calls.
    std::optional<Approximation> Why;
    /// The integers that it is computed from, itself included, in any order.
    std::vector<const llvm::Value *> Integers;
  };
  Origin of(const llvm::Value *Unknown);

  /// Whether \p Code may read an input, ask about the GPU or call external
  /// code.
  bool readsOutside(const llvm::Function &Code) const {
    return ReadOutside.contains(&Code);
  }

private:
  HostModule &Host;
  FunctionSet ReadOutside;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_VALUESOURCES_H
