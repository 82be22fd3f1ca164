// Reads host values, with the markers for kernels and for queries of the
// device.

#ifndef RURE_LIB_SCAN_HOST_HOSTVALUEREADER_H
#define RURE_LIB_SCAN_HOST_HOSTVALUEREADER_H

#include "../ValueReader.h"
#include "Catalog.h"
#include "InputReader.h"
#include "SetOnce.h"
#include "ValueSources.h"

namespace rure {

/// What the readers of all functions of a file share.
struct HostContext {
  HostContext(HostModule &Host, Locator &Where, Catalog &Known)
      : Host(Host), Where(Where), Known(Known), Sources(Host),
        Variables(*this) {}

  HostModule &Host;
  Locator &Where;
  Catalog &Known;
  ValueSources Sources;
  SetOnceVariables Variables;
};

class HostValueReader : public ValueReader {
public:
  HostValueReader(llvm::Function &Code, ValueGraph &Graph, HostContext &File)
      : ValueReader(Code, Graph), Inputs(Code, *this), File(File) {}

  HostModule &module() const { return File.Host; }
  /// In the user's code; line 0 if \p V has none.
  Location locationOf(const llvm::Value &V);
  /// False for what was inlined from a system header.
  bool isUserCode(const llvm::Instruction &Inst);

  /// The conjuncts of \p Condition that the device alone decides.
  ValueId decidedByDevice(ValueId Condition);
  /// The solver takes unknowns to be independent. Where \p Guard tests both an
  /// input and an unknown that came from it, that unknown is a lost value.
  void markRelatedValues(ValueId Guard);
  /// Stands for \p V, which is as free as \p Source is.
  ValueId unknownFrom(llvm::Value &Source, llvm::Value &V, unsigned Bits);

  InputReader Inputs;

private:
  std::optional<ValueId> readSpecial(llvm::Value *V) override;
  ValueId unknown(llvm::Value &V, unsigned Bits,
                  std::optional<Approximation::Kind> Why) override;

  ValueId record(llvm::Value &V, unsigned Bits, ValueSources::Origin From);
  /// An input that is never negative.
  ValueId naturalNumber(unsigned Bits);
  std::optional<unsigned> kernelAt(llvm::Value *Address);
  std::optional<unsigned> kernelKeptIn(llvm::Value *Variable);
  ValueId attributeCallStatus(llvm::CallBase &Call);

  HostContext &File;
  /// Each unknown that is not a lost value, with the integers that it came
  /// from.
  llvm::DenseMap<ValueId,
                 std::pair<llvm::Value *, std::vector<const llvm::Value *>>>
      Origins;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_HOSTVALUEREADER_H
