#include "Scope.h"

using namespace llvm;

namespace rure {

Scope::Scope(const Inputs &Run, const Baseline &Accepted, std::string Root)
    : Accepted(Accepted), Root(std::move(Root)), IsComplete(Run.IsComplete) {
  for (const Input &File : Run.All)
    Analysed.insert(portable(File.Facts.File));
}

bool Scope::leavesAnyOut() const {
  return any_of(make_first_range(Accepted.Files),
                [&](const std::string &File) { return isLeftOut(File); });
}

KernelPairs Scope::pairKernels(const Survey &Seen) const {
  std::map<std::string, std::pair<KernelRecords, KernelRecords>> ByFile;
  for (const auto &[File, Records] : Accepted.Files)
    if (!isLeftOut(File))
      append_range(ByFile[File].first, make_pointer_range(Records.Kernels));
  for (const SurveyedKernel &Kernel : Seen.Kernels)
    ByFile[portable(Kernel.File->Facts.File)].second.push_back(&Kernel.Figures);

  KernelPairs Pairs;
  KernelRecords Lost, Found;
  for (auto &[Before, After] : make_second_range(ByFile)) {
    rure::pairKernels(Before, After, Pairs);
    append_range(Lost, Before);
    append_range(Found, After);
  }
  rure::pairKernels(Lost, Found, Pairs);
  return Pairs;
}

FindingRecord Scope::recordOf(const Finding &Found) const {
  const Trace &Identity = Found.Identity;
  FindingRecord Record{.Check = Found.Check,
                       .File = portable(Found.Where.File),
                       .Kernel = Identity.Kernel,
                       .Cause = Identity.Cause,
                       .Code = Identity.Code,
                       .IsProof = Identity.IsProof,
                       .Archs = {},
                       .Headlines = Identity.Headlines,
                       .KernelInput = ""};
  for (Target Arch : Found.Archs)
    Record.Archs.push_back(Arch.name());
  sort(Record.Archs);
  if (!Identity.KernelInput.empty() &&
      !is_contained(Identity.Inputs, Identity.KernelInput))
    Record.KernelInput = portable(Identity.KernelInput);
  return Record;
}

} // namespace rure
