#include "rure/Fix/Fixes.h"

#include "rure/Support/Output.h"

using namespace llvm;

namespace rure {

std::vector<const Fix *> chooseFixes(const Outcome &Run, bool AllowUnsafe) {
  std::vector<const Fix *> Chosen;
  std::set<Edit> Taken;
  std::set<Location> Changed;
  for (Severity Level : {Severity::Error, Severity::Warning})
    for (const Finding &Found : Run.Findings) {
      // A finding's fixes are alternatives, the best first.
      auto Offered = find_if(Found.Fixes, [&](const Fix &Each) {
        return Each.Safe || AllowUnsafe;
      });
      if (Found.Level != Level || Offered == Found.Fixes.end() ||
          conflicts(Offered->Edits, Taken) ||
          !Changed.insert(Offered->Subject).second)
        continue;
      Taken.insert(Offered->Edits.begin(), Offered->Edits.end());
      Chosen.push_back(&*Offered);
    }
  return Chosen;
}

static Error applyFixes(ArrayRef<const Fix *> Fixes,
                        const FileTexts &Originals) {
  std::set<Edit> Edits;
  for (const Fix *Chosen : Fixes)
    Edits.insert(Chosen->Edits.begin(), Chosen->Edits.end());
  Expected<FileTexts> Edited = applyEdits(Edits, Originals);
  if (!Edited)
    return Edited.takeError();

  std::vector<OutputFile> Files;
  for (auto &[File, Text] : *Edited) {
    if (!sys::fs::is_regular_file(File))
      return createStringError(File + " was removed during the run");
    auto IsUnchanged = [&Original = Originals.at(File)](StringRef Now) {
      return Now == Original;
    };
    Files.push_back(
        {File,
         {"what was analysed: it changed during the run", IsUnchanged},
         std::move(Text)});
  }
  return writeFiles(Files);
}

Expected<size_t> applyAllFixes(const Outcome &Run, const FileTexts &Originals,
                               bool AllowUnsafe,
                               function_ref<Error()> Reanalyse,
                               function_ref<void(StringRef)> OnChanged) {
  constexpr unsigned MaxIterations = 8;
  size_t Applied = 0;
  std::set<std::string> Changed;
  for (unsigned Iteration = 0; Iteration != MaxIterations; ++Iteration) {
    std::vector<const Fix *> Chosen = chooseFixes(Run, AllowUnsafe);
    if (Chosen.empty())
      break;
    if (Error Failure = applyFixes(Chosen, Originals))
      return Failure;
    Applied += Chosen.size();
    for (const Fix *Each : Chosen)
      for (const Edit &Change : Each->Edits)
        if (Changed.insert(Change.File).second)
          OnChanged(Change.File);
    if (Error Failure = Reanalyse())
      return Failure;
  }
  return Applied;
}

} // namespace rure
