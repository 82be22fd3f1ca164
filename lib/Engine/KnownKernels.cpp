#include "KnownKernels.h"

#include "rure/Program/Serialize.h"

using namespace llvm;

namespace rure {

RURE_MEMBERS(KnownKernel, Slots, Lines, Compiled, LastUse)

/// Moves the spills of \p Kernel with their lines. False if one cannot be told.
static bool moveSpills(CompiledKernel &Kernel, ArrayRef<SourceLine> Old,
                       ArrayRef<SourceLine> New) {
  for (SpillLine &Each : Kernel.SpillLines) {
    std::set<unsigned> Lines;
    for (auto [Was, Is] : zip_equal(Old, New))
      if (Was.second == Each.Line &&
          Was.first == sys::path::filename(Each.File))
        Lines.insert(Is.second);
    if (Lines.size() != 1)
      return Old == New;
    Each.Line = *Lines.begin();
  }
  return true;
}

KnownKernels::KnownKernels(Memo &Cache, Digest Compile)
    : Cache(Cache), Compile(Compile) {
  if (Cache.writableStore())
    Known = Cache.hint<Table>(Compile);
}

KernelChoice KnownKernels::choice() const {
  KernelChoice Choice;
  Choice.UsesKeys = Cache.writableStore() != nullptr;
  for (const auto &[Key, Each] : Known)
    Choice.Known[Key] = Each.Slots;
  return Choice;
}

bool KnownKernels::exchange(const KernelOutcomes &Kernels, Images &Made) const {
  bool PassedOver =
      any_of(make_second_range(Kernels), std::mem_fn(&KernelOutcome::WasKnown));
  if (any_of(make_second_range(Made), [](const Image &Code) {
        return Code.Relocatable || !Code.CompileErrors.empty();
      }))
    return !PassedOver;

  Table Current;
  for (const auto &[Symbol, Outcome] : Kernels) {
    if (!Outcome.Key)
      continue;
    KnownKernel Own{Outcome.Slots, Outcome.Lines, {}};
    for (auto [Index, Code] : enumerate(make_second_range(Made))) {
      auto Found = std::ranges::lower_bound(Code.Kernels, Symbol, {},
                                            &CompiledKernel::Symbol);
      if (Found == Code.Kernels.end() || Found->Symbol != Symbol)
        return !PassedOver;
      if (Outcome.WasKnown) {
        const KnownKernel &Earlier = Known.at(*Outcome.Key);
        *Found = Earlier.Compiled[Index];
        if (!moveSpills(*Found, Earlier.Lines, Outcome.Lines))
          return false;
      }
      Own.Compiled.push_back(*Found);
    }
    Current[*Outcome.Key] = std::move(Own);
  }
  if (Current.empty())
    return true;

  // The trials of a file's fixes come between two of its versions.
  constexpr uint64_t MostCompiles = 32;
  Cache.changeHint<Table>(Compile, [&](Table &All) {
    uint64_t Now = 0;
    for (const KnownKernel &Each : make_second_range(All))
      Now = std::max(Now, Each.LastUse + 1);
    for (auto &[Key, Each] : Current)
      (All[Key] = std::move(Each)).LastUse = Now;
    std::erase_if(All, [&](const auto &Each) {
      return Each.second.LastUse + MostCompiles < Now;
    });
  });
  return true;
}

} // namespace rure
