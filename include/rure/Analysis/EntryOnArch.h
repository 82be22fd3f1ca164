// The values of one entry, with the queries answered for one device.

#ifndef RURE_ANALYSIS_ENTRYONARCH_H
#define RURE_ANALYSIS_ENTRYONARCH_H

#include "rure/Analysis/KernelOnArch.h"
#include "rure/Analysis/PathCondition.h"

namespace rure {

class EntryOnArch : public Translator {
public:
  EntryOnArch(const Setup &On, const Unit &In, const Entry &Within);

  bool isPlainlyDead(const Step &At) {
    return PathCondition(*this, At).isPlainlyDead();
  }
  /// \p Index is one of the file's kernels.
  std::optional<KernelOnArch> kernel(std::optional<unsigned> Index) const;
  /// The values of the entry that makes \p Call, with inputs of their own.
  EntryOnArch &earlierRun(AttributeCallRef Call);

  Term multiprocessors();
  const Assignment &repeatedReads() override;

  /// By check and by the identity of an input: the draft that reports it, and
  /// the least value that was found to fail.
  std::map<std::pair<llvm::StringRef, unsigned>, std::pair<size_t, uint64_t>>
      Reported;
  const Setup On;
  const Unit &In;
  const Entry &Within;

private:
  Term leaf(const ValueNode &Node) override;
  Term kernelAttribute(const ValueNode &Query, ValueId Address);
  Term occupancyAnswer(const ValueNode &Query, const KernelUsage &Usage);
  /// Unknown, but from 1 to \p Most by its very form.
  Term upTo(unsigned Most,
            Approximation::Kind Why = Approximation::Kind::LostValue);

  std::map<const Entry *, std::unique_ptr<EntryOnArch>> EarlierRuns;
  std::optional<Term> Multiprocessors;
  bool KnowsRepeatedReads = false;
};

/// A call that sets an attribute of a kernel, on one device.
struct AttributeCallOnArch {
  AttributeCallOnArch(EntryOnArch &Values, const AttributeCall &Facts)
      : Values(Values), Facts(Facts), Kernel(Values.kernel(Facts.Kernel)),
        Here(Values, Facts.At) {}

  EntryOnArch &Values;
  const AttributeCall &Facts;
  std::optional<KernelOnArch> Kernel;
  PathCondition Here;
};

} // namespace rure

#endif // RURE_ANALYSIS_ENTRYONARCH_H
