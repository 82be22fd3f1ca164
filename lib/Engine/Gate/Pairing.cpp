#include "Pairing.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace rure {
namespace {

struct Sides {
  KernelRecords Before, After;
};

/// Lambdas are numbered in the order of the source, so a new one renames those
/// that follow it.
std::string familyName(std::string Name) {
  static const Regex Numbered("'(lambda|unnamed)[0-9]*'|\\$_[0-9]+");
  while (Numbered.match(Name))
    Name = Numbered.sub("#", Name);
  return Name;
}

template <typename KeyFunction> auto groupBy(Sides All, KeyFunction KeyOf) {
  std::map<decltype(KeyOf(KernelRecord())), Sides> Groups;
  for (const KernelRecord *Each : All.Before)
    Groups[KeyOf(*Each)].Before.push_back(Each);
  for (const KernelRecord *Each : All.After)
    Groups[KeyOf(*Each)].After.push_back(Each);
  return Groups;
}

enum class Pair { AsManyAsPossible, IfCountsAgree };

/// Pairs, in order, those with one key, and takes them out of \p Left.
template <typename KeyFunction>
void pairBy(Sides &Left, Pair When, KernelPairs &Pairs, KeyFunction KeyOf) {
  for (auto &[Key, Alike] : groupBy(std::exchange(Left, {}), KeyOf)) {
    size_t Count = std::min(Alike.Before.size(), Alike.After.size());
    if (When == Pair::IfCountsAgree &&
        Alike.Before.size() != Alike.After.size())
      Count = 0;
    for (size_t I = 0; I != Count; ++I)
      Pairs[Alike.After[I]] = Alike.Before[I];
    append_range(Left.Before, drop_begin(Alike.Before, Count));
    append_range(Left.After, drop_begin(Alike.After, Count));
  }
}

auto signature(const KernelRecord &Kernel) {
  return std::pair(Kernel.Name, Kernel.Parameters);
}

auto figures(const KernelRecord &Kernel) {
  return std::tuple(Kernel.Registers, Kernel.SpillStoreBytes,
                    Kernel.SpillLoadBytes, Kernel.LargestBlock,
                    Kernel.Occupancy);
}

void pairFamily(Sides &Left, bool IsNumbered, KernelPairs &Pairs) {
  pairBy(Left, Pair::AsManyAsPossible, Pairs, [](const KernelRecord &Kernel) {
    return std::pair(signature(Kernel), figures(Kernel));
  });
  if (IsNumbered) {
    pairBy(Left, Pair::AsManyAsPossible, Pairs, figures);
    if (Left.Before.size() != Left.After.size())
      return;
  }
  pairBy(Left, Pair::IfCountsAgree, Pairs, signature);
  if (Left.Before.size() == 1)
    pairBy(Left, Pair::IfCountsAgree, Pairs,
           [](const KernelRecord &Kernel) { return Kernel.Name; });
}

} // namespace

void pairKernels(KernelRecords &Before, KernelRecords &After,
                 KernelPairs &Pairs) {
  for (auto &[Key, Family] :
       groupBy({std::exchange(Before, {}), std::exchange(After, {})},
               [](const KernelRecord &Kernel) {
                 return std::pair(familyName(Kernel.Name), Kernel.Arch);
               })) {
    pairFamily(Family, StringRef(Key.first).contains('#'), Pairs);
    append_range(Before, Family.Before);
    append_range(After, Family.After);
  }
}

} // namespace rure
