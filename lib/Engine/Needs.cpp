#include "Needs.h"

#include "Merge.h"

using namespace llvm;

namespace rure {

RaisedNeeds raiseNeeds(InputGroup Group, const WholeProgram &Program,
                       const RunOptions &Options) {
  if (!Options.WantsUsage)
    return {};
  std::map<const Unit *, Input *> InputOf;
  std::vector<const Draft *> Drafts;
  for (Input &File : make_pointee_range(Group)) {
    InputOf[&File.Facts] = &File;
    append_range(Drafts, make_pointer_range(File.Checked.Drafts));
  }
  std::set<const Unit *> Raised;
  auto Raise = [&](const Input &File, bool &Need) {
    if (!std::exchange(Need, true))
      Raised.insert(&File.Facts);
  };

  for (const Draft *Found : Drafts)
    // A remedy is judged by the spills before and after it.
    if (Found->WantsCompile ||
        (Found->Proposal && Found->Proposal->Aim &&
         (Options.WantsFixes || Found->Proposal->Required)))
      for (KernelRef Kernel : Program.kernelsAt((*Found->Kernel)->Where))
        if (Input &File = *InputOf[Kernel.In];
            Kernel->IsDefined && File.FromObject)
          Raise(File, File.Needs.Compile);

  for (const Draft *Found : Drafts)
    if (Found->WantsBody && Options.WantsFixes)
      if (Input &File = *InputOf[Found->Kernel->In];
          File.From && !needsKernelBodies(File.Config.Checks))
        Raise(File, File.Needs.Bodies);

  if (Raised.empty())
    for (const Draft *Found : Drafts)
      if (Found->WantsSecondOpinion)
        if (Input &File = *InputOf[Found->Kernel->In];
            File.From && !File.From->Job.BuiltBy &&
            !File.From->Kit.Nvcc.empty())
          Raise(File, File.Needs.SecondOpinion);

  // Resource usage bears on the launches in other files. Spill lines do not.
  std::set<const Unit *> Affected;
  if (!Raised.empty()) {
    for (const Unit *Each : Raised)
      if (!Affected.contains(Each))
        Affected.insert(Program.groupOf(*Each).begin(),
                        Program.groupOf(*Each).end());
  } else if (Options.WantsFindings) {
    // A template may spill in dozens of files, and its finding shows one.
    for (const Draft *Shown : leadingDrafts(Group))
      if (Shown->WantsSpillLines)
        if (Input &File = *InputOf[Shown->Kernel->In];
            File.From && !File.Facts.DeviceDebug &&
            File.Needs.SpillLines.insert(Shown->Device).second)
          Raised.insert(&File.Facts);
    Affected = Raised;
  }

  RaisedNeeds Result;
  for (Input *File : largestFirst(Group)) {
    if (Raised.contains(&File->Facts))
      Result.Rebuild.push_back(File);
    if (Affected.contains(&File->Facts))
      Result.Recheck.push_back(File);
  }
  return Result;
}

} // namespace rure
