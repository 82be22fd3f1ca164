// Numbers what a function reads from its caller by the way that leads there, so
// that two loads of "params->shape[1]" get one number, and so do two copies of
// a tensor's handle.

#ifndef RURE_LIB_SCAN_HOST_ACCESSPATHS_H
#define RURE_LIB_SCAN_HOST_ACCESSPATHS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

#include <map>

namespace rure {

class HostModule;

/// What of a tensor must be kept for a derived one to count as the same.
enum class Likeness { Shape, Everything };

class AccessPaths {
public:
  AccessPaths(llvm::Function &Code, HostModule &Host);

  /// Nothing unless \p V is a parameter, or is loaded from what one leads to.
  std::optional<unsigned> of(llvm::Value *V, Likeness Kept);
  /// Of the word \p Offset bytes past \p Address.
  std::optional<unsigned> contents(llvm::Value *Address, int64_t Offset,
                                   Likeness Kept);
  /// A number for a part of \p Whole, which is never 0.
  unsigned part(unsigned Whole, int64_t Which, const void *By = nullptr);

private:
  struct Write {
    llvm::Instruction *By;
    int64_t Offset;
    uint64_t Size;
  };
  std::optional<unsigned> writtenBy(const Write &Source, int64_t Offset,
                                    Likeness Kept);

  HostModule &Host;
  const llvm::DataLayout &Layout;
  llvm::DenseMap<llvm::Value *, std::vector<Write>> Writes;
  std::map<std::tuple<unsigned, int64_t, const void *>, unsigned> Numbers;
  std::map<std::tuple<llvm::Value *, int64_t, Likeness>,
           std::optional<unsigned>>
      Contents;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_ACCESSPATHS_H
