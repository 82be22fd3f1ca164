#include "BoundsRemedy.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace rure {

std::vector<KernelDeclaration> allDeclarations(const KernelOnArch &Kernel) {
  std::vector<KernelDeclaration> All;
  for (KernelRef View : Kernel.Program.kernelsAt(Kernel.Source->Where)) {
    llvm::append_range(All, View->Declarations);
    for (const Build &Built : View.In->Builds)
      if (const KernelBody *Body =
              Built.Bodies ? Built.Bodies->find(View->Symbol) : nullptr)
        llvm::append_range(All, Body->Declarations);
  }
  return All;
}

static std::optional<std::set<Edit>>
boundsEdits(llvm::ArrayRef<KernelDeclaration> Declarations,
            const Kernel &Defined, const std::string &Arguments) {
  bool IsBounded =
      llvm::any_of(Declarations, std::mem_fn(&KernelDeclaration::HasBounds));
  std::set<Edit> Edits;
  for (const KernelDeclaration &Each : Declarations) {
    // A host compiler may read a header that only declares the kernel, and does
    // not know the attribute. Only a template needs it there.
    if (IsBounded ? !Each.HasBounds
                  : Each.Where.File != Defined.Where.File &&
                        !Defined.Name.ends_with('>'))
      continue;
    const std::optional<Span> &Text =
        IsBounded ? Each.MaxThreadsText : Each.BeforeName;
    if (!Text)
      return std::nullopt;
    Edits.insert(Text->replacedBy(
        IsBounded ? Arguments : "__launch_bounds__(" + Arguments + ") "));
  }
  return Edits;
}

std::string cooperativeRisk(const KernelOnArch &Kernel) {
  return Kernel.Census.of(Kernel).AnyCooperative
             ? "new bounds may raise the registers, and so shrink the largest "
               "cooperative grid"
             : "";
}

std::optional<Remedy> proposeBounds(const KernelOnArch &Kernel,
                                    unsigned Threads,
                                    std::optional<unsigned> MinBlocks,
                                    llvm::StringRef Effect) {
  // nvcc refuses launch bounds beside either of these, which any one file or
  // architecture may add.
  for (KernelRef View : Kernel.Program.kernelsAt(Kernel.Source->Where))
    for (const Build &Built : View.In->Builds)
      if (const CompiledKernel *Each = Built.Measured.find(View->Symbol);
          Each && (Each->Attributes.MaxRegisters || Each->Attributes.BlockDims))
        return std::nullopt;
  const Bounds &Attributes = Kernel.Compiled->Attributes;
  std::string Arguments = std::to_string(Threads);
  if (MinBlocks)
    Arguments += ", " + std::to_string(*MinBlocks);
  std::optional<std::set<Edit>> Edits =
      boundsEdits(allDeclarations(Kernel), *Kernel.Source, Arguments);
  if (!Edits || Edits->empty())
    return std::nullopt;

  const LaunchCensus &Census = Kernel.Census.of(Kernel);
  Remedy Proposal;
  Proposal.Description = {
      Kernel.Source->Where,
      llvm::formatv("'__launch_bounds__({0})' {1}", Arguments, Effect)};
  Proposal.Edits.assign(Edits->begin(), Edits->end());
  Proposal.Risk = cooperativeRisk(Kernel);
  if (Threads < Attributes.MaxThreads.value_or(MaxThreadsPerBlock))
    Proposal.NewBlockLimit = Threads;
  std::optional<KernelUsage> Other = Kernel.usageOf(Kernel.SecondOpinion);
  Proposal.RegistersLimitBlock = Threads >= Census.LargestPossible &&
                                 (!Other || Threads >= largestBlock(*Other));
  return Proposal;
}

std::optional<Remedy> proposeFittingBounds(const KernelOnArch &Kernel) {
  unsigned Threads = Kernel.Census.of(Kernel).LargestLaunched;
  std::optional<Remedy> Proposal =
      proposeBounds(Kernel, Threads, std::nullopt, "makes it fit");
  if (Proposal)
    Proposal->Aim = Goal{Goal::Kind::Fits, Threads};
  return Proposal;
}

unsigned mostBlocks(const Architecture &Arch, unsigned Threads) {
  return computeOccupancy(Arch, KernelUsage(), Threads).ActiveBlocks;
}

} // namespace rure
