// Which kernels of a file the optimiser works on, and what came of each.

#ifndef RURE_COMPILERPROCESS_KERNELWORK_H
#define RURE_COMPILERPROCESS_KERNELWORK_H

#include "rure/Cache/Digest.h"
#include "rure/Scan/DeviceScan.h"
#include "rure/Support/Archive.h"

namespace rure {

/// A kernel that is passed over has an empty body in the PTX.
struct KernelChoice {
  /// Give each kernel its key, and pass over those whose key is in Known.
  bool UsesKeys = false;
  std::map<Digest, std::vector<StackSlot>> Known;
  /// Pass over all but these symbols.
  std::optional<std::vector<std::string>> Only;
};

/// The name of a file, without its directory, and a line.
using SourceLine = std::pair<std::string, unsigned>;

struct KernelOutcome {
  /// Equal where a compile of the whole file gives the kernel the same code.
  /// Nothing where its code or its usage may depend on the other kernels.
  std::optional<Digest> Key;
  std::vector<StackSlot> Slots;
  bool WasKnown = false;
  /// Where the PTX has lines, those of the kernel. Two compiles with one key
  /// list them in the same order, wherever an edit has moved them.
  std::vector<SourceLine> Lines;
};

/// By symbol.
using KernelOutcomes = std::map<std::string, KernelOutcome>;

RURE_MEMBERS(StackSlot, Name, Bytes)
RURE_MEMBERS(KernelChoice, UsesKeys, Known, Only)
RURE_MEMBERS(KernelOutcome, Key, Slots, WasKnown, Lines)

} // namespace rure

#endif // RURE_COMPILERPROCESS_KERNELWORK_H
