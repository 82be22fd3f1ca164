// Assembles a large PTX text in parts.

#include "PtxOutline.h"
#include "rure/Measure/Ptxas.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace rure {

/// ptxas takes about a tenth as long to start as to assemble this.
constexpr size_t BytesOfPart = 48 << 10, MostParts = 64;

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

std::optional<Image>
assembleInParts(StringRef Ptx,
                function_ref<Expected<Image>(StringRef)> Assemble) {
  // A power of two, so that an edit seldom changes it.
  size_t Parts = std::min(bit_floor(Ptx.size() / BytesOfPart), MostParts);
  std::vector<PtxKernel> Kernels =
      Parts > 1 ? findPtxKernels(Ptx) : std::vector<PtxKernel>();
  if (Kernels.size() < 2 || areTied(Ptx, Kernels))
    return std::nullopt;
  Image Joined;
  size_t Size = divideCeil(Kernels.size(), Parts);
  for (size_t First = 0; First < Kernels.size(); First += Size) {
    ArrayRef Own = ArrayRef(Kernels).drop_front(First).take_front(Size);
    std::optional<Image> Part =
        expectedToOptional(Assemble(withOnly(Ptx, Kernels, Own)));
    if (!Part || Part->Relocatable || !Part->CompileErrors.empty())
      return std::nullopt;
    for (const PtxKernel &Each : Own)
      if (const CompiledKernel *Compiled = Part->find(Each.Name))
        Joined.Kernels.push_back(*Compiled);
    Joined.Arch = Part->Arch;
    Joined.ConstantBytes = Part->ConstantBytes;
  }
  std::ranges::sort(Joined.Kernels, {}, &CompiledKernel::Symbol);
  return Joined;
}

} // namespace rure
