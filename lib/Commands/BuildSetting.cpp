#include "rure/Commands/BuildSetting.h"

#include "rure/Commands/FlagEdits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

using Words = std::vector<std::string>;

/// In each of its spellings, and behind the option that passes it on.
static void removeCap(Words &Flags) {
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Name = StringRef(Flags[I]).ltrim('-');
    if (Name.split('=').first != "maxrregcount")
      continue;
    size_t First = I - (I != 0 && Flags[I - 1] == "-Xptxas");
    size_t Count = (I + 1 - First) * (Name.contains('=') ? 1 : 2);
    Flags.erase(Flags.begin() + First,
                Flags.begin() + std::min(First + Count, Flags.size()));
    I = First - 1;
  }
}

void applySetting(const BuildSetting &Setting, CompileJob &Job) {
  bool IsNvrtc = Job.BuiltBy == CompilerKind::Nvrtc;
  for (const auto &[Name, Value] : Setting.Macros) {
    std::string Flag = "-D" + Name, Defined = Flag + "=" + Value;
    cantFail(applyFlagEdits(
        FlagEdit{"--sweep-define", {Flag, Flag + "=*"}, {}, {Defined}}, Job));
    if (IsNvrtc)
      for (Words *Flags : {&Job.ClangFlags, &Job.NvrtcFlags}) {
        erase_if(*Flags,
                 [&](StringRef Each) { return Each.split('=').first == Flag; });
        Flags->push_back(Defined);
      }
  }
  if (!Setting.RegisterCap || Job.HostOnly)
    return;
  for (Words *Flags :
       {&Job.PtxasFlags, IsNvrtc ? &Job.NvrtcFlags : &Job.NvccFlags}) {
    removeCap(*Flags);
    if (Setting.RegisterCap != 0U)
      Flags->push_back("--maxrregcount=" +
                       std::to_string(*Setting.RegisterCap));
  }
}

} // namespace rure
