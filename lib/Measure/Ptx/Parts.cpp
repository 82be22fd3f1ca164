// Assembles only some of the kernels of a PTX text at a time.

#include "../Binary/Cubin.h"
#include "PtxOutline.h"
#include "rure/Measure/Ptxas.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace rure {

/// ptxas takes about a tenth as long to start as to assemble this.
constexpr size_t BytesOfPart = 48 << 10, MostParts = 64;
/// Each part has every other kernel, emptied. One takes ptxas about a quarter
/// as long as this much code.
constexpr size_t BytesForEachKernel = 1 << 10;

static std::string withOnly(StringRef Ptx, ArrayRef<PtxKernel> Kernels,
                            ArrayRef<PtxKernel> Kept) {
  return withEmptyKernels(Ptx, Kernels, [&](const PtxKernel &Each) {
    return &Each < Kept.begin() || &Each >= Kept.end();
  });
}

/// A function is compiled for all its callers, a shared variable is placed for
/// all its users, and debug information refers into the bodies.
static bool areTied(StringRef Ptx, ArrayRef<PtxKernel> Kernels) {
  StringMap<const PtxKernel *> UserOfShared;
  std::string Outside = withOnly(Ptx, Kernels, {});
  for (StringRef Line : split(Outside, '\n')) {
    Line = Line.split("//").first;
    if (Line.contains(".extern"))
      continue;
    if (Line.contains(".func") || Line.contains(".file") ||
        Line.contains(".section"))
      return true;
    if (Line.contains(".shared"))
      UserOfShared
          [Line.take_front(Line.find_first_of("[;")).rsplit(' ').second];
  }
  for (const PtxKernel &Kernel : Kernels)
    for (StringRef Word, Rest = Kernel.Definition;
         !UserOfShared.empty() && !Rest.empty();) {
      std::tie(Word, Rest) = getToken(Rest, " \t\n,;[]+()");
      if (auto Known = UserOfShared.find(Word); Known != UserOfShared.end())
        if (const PtxKernel *Other = std::exchange(Known->second, &Kernel);
            Other && Other != &Kernel)
          return true;
    }
  return false;
}

static std::optional<Image> ifAccepted(Expected<Image> Made) {
  std::optional<Image> Part = expectedToOptional(std::move(Made));
  if (Part && (Part->Relocatable || !Part->CompileErrors.empty()))
    return std::nullopt;
  return Part;
}

std::optional<Image> assembleInParts(StringRef Ptx, PtxAssembler Assemble,
                                     ForEachNumber ForEach) {
  if (Ptx.size() < 2 * BytesOfPart)
    return std::nullopt;
  std::vector<PtxKernel> Kernels = findPtxKernels(Ptx);
  size_t Least = std::max(BytesOfPart, Kernels.size() * BytesForEachKernel);
  // A power of two, so that an edit seldom changes it.
  size_t Count = std::min(bit_floor(Ptx.size() / Least), MostParts);
  if (Count < 2 || Kernels.size() < 2 || areTied(Ptx, Kernels))
    return std::nullopt;
  size_t Size = divideCeil(Kernels.size(), Count);
  auto KernelsOf = [&](size_t Part) {
    return ArrayRef(Kernels).drop_front(Part * Size).take_front(Size);
  };
  std::vector<std::optional<Image>> Parts(divideCeil(Kernels.size(), Size));
  ForEach(Parts.size(), [&](size_t Part) {
    Parts[Part] = ifAccepted(Assemble(withOnly(Ptx, Kernels, KernelsOf(Part))));
  });

  Image Joined;
  for (auto [Index, Part] : enumerate(Parts)) {
    if (!Part)
      return std::nullopt;
    for (const PtxKernel &Each : KernelsOf(Index))
      if (const CompiledKernel *Compiled = Part->find(Each.Name))
        Joined.Kernels.push_back(*Compiled);
    Joined.Arch = Part->Arch;
    Joined.ConstantBytes = Part->ConstantBytes;
  }
  std::ranges::sort(Joined.Kernels, {}, &CompiledKernel::Symbol);
  return Joined;
}

std::optional<Image> imageOfBuild(StringRef Ptx, StringRef Cubin,
                                  PtxAssembler Assemble) {
  std::optional<CubinFile> File = expectedToOptional(CubinFile::open(Cubin));
  std::optional<Image> Built =
      File ? ifAccepted(readImage(*File)) : std::nullopt;
  // Spills that go to shared memory need no stack.
  if (!Built || Ptx.contains("smem_spilling"))
    return std::nullopt;
  std::vector<PtxKernel> Kernels = findPtxKernels(Ptx);
  takeLaunchAttributes(Kernels, *Built);
  StringSet<> MaySpill;
  for (CompiledKernel &Each : Built->Kernels) {
    Resources &Uses = Each.Uses;
    Uses.SpillStoreBytes = Uses.SpillLoadBytes = 0;
    Uses.CalleeSpillStoreBytes = Uses.CalleeSpillLoadBytes = 0;
    if (Uses.StackBytes || Uses.StackIsUnbounded)
      MaySpill.insert(Each.Symbol);
  }
  if (MaySpill.empty())
    return Built;
  if (areTied(Ptx, Kernels))
    return std::nullopt;
  std::optional<Image> Again = ifAccepted(
      Assemble(withEmptyKernels(Ptx, Kernels, [&](const PtxKernel &Each) {
        return !MaySpill.contains(Each.Name);
      })));
  if (!Again)
    return std::nullopt;
  for (CompiledKernel &Each : Built->Kernels)
    if (const CompiledKernel *Same = Again->find(Each.Symbol);
        Same && MaySpill.contains(Each.Symbol))
      Each = *Same;
  return Built;
}

} // namespace rure
