// Finds out what the program does when a call fails.
//
//   k<<<1, 1024>>>();
//   if (cudaGetLastError() != cudaSuccess)
//     k<<<4, 256>>>();
//
// The second launch cannot run if the status is 0, so the program recovers.

#ifndef RURE_LIB_SCAN_HOST_RECOVERY_H
#define RURE_LIB_SCAN_HOST_RECOVERY_H

#include "HostValueReader.h"
#include "Timeline.h"

namespace rure {

class RecoveryReader {
public:
  /// \p Launchers are the functions that lead to a launch.
  RecoveryReader(HostValueReader &Reader, const Timeline &Order,
                 const FunctionSet &Launchers)
      : Reader(Reader), Order(Order), Launchers(Launchers) {}

  struct Handling {
    OnFailure What = OnFailure::Fails;
    /// The function's result tells its caller.
    bool IsReturned = false;
    /// Some launch runs only if it succeeds.
    bool SkipsLaunch = false;
    /// A failure does not return, throw, or call exit(), whose status may mean
    /// "skipped".
    bool Aborts = false;
  };
  /// \p Call returns a status: zero for success, or else true.
  Handling of(llvm::CallBase &Call);

private:
  std::vector<llvm::CallBase *> readsOfStatus(llvm::CallBase &Call) const;
  bool isWork(llvm::Instruction &Inst, llvm::ArrayRef<llvm::CallBase *> Reads);
  bool throwsToLaunch(llvm::CallBase &Read);

  HostValueReader &Reader;
  const Timeline &Order;
  const FunctionSet &Launchers;
  std::optional<BlockSet> Returning;
  Precedence Paths;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_RECOVERY_H
