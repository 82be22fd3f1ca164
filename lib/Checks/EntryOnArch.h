// The values of one entry, with the queries answered for one device.

#ifndef RURE_LIB_CHECKS_ENTRYONARCH_H
#define RURE_LIB_CHECKS_ENTRYONARCH_H

#include "KernelOnArch.h"
#include "Solve/Path.h"

namespace rure {

class EntryOnArch : public Translator {
public:
  EntryOnArch(const Setup &On, const Unit &In, const Entry &Within);

  /// Where \p Reached runs.
  Path pathTo(const Step &Reached);
  /// The values of the entry that makes \p Call, with inputs of their own.
  EntryOnArch &earlierRun(SettingRef Call);

  const Setup On;
  const Unit &In;
  const Entry &Within;

private:
  std::optional<Term> leaf(const ValueNode &Node) override;
  std::optional<Term> kernelAttribute(const ValueNode &Query, ValueId Address);
  std::optional<Term> occupancyAnswer(const ValueNode &Query,
                                      const KernelUsage &Usage);
  /// Unknown, but from 1 to \p Most by its very form.
  Term upTo(unsigned Most, Origin From);

  std::map<const Entry *, std::unique_ptr<EntryOnArch>> EarlierRuns;
};

} // namespace rure

#endif // RURE_LIB_CHECKS_ENTRYONARCH_H
