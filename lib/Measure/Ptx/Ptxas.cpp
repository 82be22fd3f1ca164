#include "rure/Measure/Ptxas.h"

#include "../Binary/Cubin.h"
#include "../Binary/Linkage.h"
#include "PtxOutline.h"
#include "ToolReport.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rure {
namespace {

struct Attempt {
  ToolReport Report;
  /// Empty if ptxas failed.
  std::string Cubin;
};

Expected<Attempt> runPtxas(const Toolkit &Cuda, StringRef Ptx, Target Arch,
                           ArrayRef<std::string> Flags,
                           const ProcessOptions &Options) {
  Expected<ScratchDir> Scratch = ScratchDir::create();
  if (!Scratch)
    return Scratch.takeError();
  Expected<std::string> Input = Scratch->write("input.ptx", Ptx);
  if (!Input)
    return Input.takeError();
  std::vector<std::string> Command = {Cuda.Ptxas, "-v", "-arch=" + Arch.name()};
  append_range(Command, Flags);
  append_values(Command, *Input, "-o", Scratch->path("output.cubin"));
  Expected<ProcessResult> Run = runProcess(Command, Options);
  if (!Run)
    return Run.takeError();

  Attempt Result{parseToolReport(Run->Output), {}};
  ToolReport &Report = Result.Report;
  // The scratch file's name means nothing to the user.
  if (size_t At = Report.OtherError.find(*Input); At != std::string::npos)
    Report.OtherError.replace(At, Input->size(), "PTX");
  if (Run->Status == 0) {
    if (Error Failure = Scratch->read("output.cubin").moveInto(Result.Cubin))
      return Failure;
  } else if (Report.OtherError.empty() && Report.CompileErrors.empty() &&
             Report.Undefined.empty() && !Report.ParameterLimit) {
    Report.OtherError = "exit status " + itostr(Run->Status);
  }
  return Result;
}

const CompileError *findCompileError(ArrayRef<CompileError> CompileErrors,
                                     StringRef Symbol) {
  const CompileError *Found =
      find_if(CompileErrors,
              [&](const CompileError &Each) { return Each.Symbol == Symbol; });
  return Found == CompileErrors.end() ? nullptr : Found;
}

/// The spills of the separately compiled functions that \p Kernel reaches.
std::optional<SpillBytes> sumCalleeSpills(const CubinFile &Cubin,
                                          const Linkage &Links, uint32_t Kernel,
                                          const ToolReport &Report) {
  SpillBytes Sum;
  SetVector<uint32_t> Reached;
  Reached.insert(Kernel);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const CubinFile::Symbol &Symbol = Cubin.symbols()[Reached[Next]];
    const Linkage::Function &Function = Links.Functions[Reached[Next]];
    if (Function.CallsThroughPointer ||
        (Symbol.isUndefined() && !isSystemCall(Cubin, Symbol)))
      return std::nullopt;
    SpillBytes Own = Report.Functions.lookup(Cubin.name(Symbol));
    Sum.Stores += Own.Stores;
    Sum.Loads += Own.Loads;
    Reached.insert_range(Function.Callees);
  }
  return Sum;
}

Error addSpills(const CubinFile &Cubin, const ToolReport &Report,
                Image &Built) {
  Expected<Linkage> Links = readLinkage(Cubin);
  if (!Links)
    return Links.takeError();
  StringMap<uint32_t> IndexOf;
  for (auto [Index, Symbol] : enumerate(Cubin.symbols()))
    if (Symbol.getType() == ELF::STT_FUNC)
      IndexOf[Cubin.name(Symbol)] = Index;

  for (CompiledKernel &Kernel : Built.Kernels) {
    auto Reported = Report.Kernels.find(Kernel.Symbol);
    if (Reported == Report.Kernels.end())
      continue;
    Kernel.Uses.SpillStoreBytes = Reported->second.Uses.SpillStoreBytes;
    Kernel.Uses.SpillLoadBytes = Reported->second.Uses.SpillLoadBytes;
    std::optional<SpillBytes> Sum =
        sumCalleeSpills(Cubin, *Links, IndexOf.at(Kernel.Symbol), Report);
    if (!Sum)
      continue;
    for (const auto &[Callee, Spills] : Reported->second.Following)
      if (IndexOf.contains(("$" + Kernel.Symbol + "$" + Callee).str())) {
        Sum->Stores += Spills.Stores;
        Sum->Loads += Spills.Loads;
      }
    Kernel.Uses.CalleeSpillStoreBytes = Sum->Stores;
    Kernel.Uses.CalleeSpillLoadBytes = Sum->Loads;
  }
  return Error::success();
}

Expected<Image> imageFromCubin(Attempt Done, ArrayRef<PtxKernel> Outline) {
  Expected<CubinFile> Cubin = CubinFile::open(Done.Cubin);
  if (!Cubin)
    return Cubin.takeError();
  Expected<Image> Built = readImage(*Cubin);
  if (!Built)
    return Built.takeError();
  if (Error Failure = addSpills(*Cubin, Done.Report, *Built))
    return Failure;
  takeLaunchAttributes(Outline, *Built);
  Built->Cubin = std::move(Done.Cubin);
  return Built;
}

/// With no cubin there is still the report, where ptxas got as far as that.
Image imageFromReport(const ToolReport &Report, ArrayRef<PtxKernel> Outline,
                      bool Relocatable) {
  Image Built;
  Built.Relocatable = Relocatable;
  for (const PtxKernel &Declared : Outline) {
    CompiledKernel &Kernel = Built.Kernels.emplace_back();
    Kernel.Symbol = Declared.Name;
    Kernel.Attributes = Declared.Attributes;
    auto Reported = Report.Kernels.find(Declared.Name);
    if (Reported != Report.Kernels.end() && !Relocatable)
      Kernel.Uses = Reported->second.Uses;
    else
      Kernel.WhyUnknown = "ptxas rejected its file";
    Kernel.Uses.ParameterBytes = Declared.ParameterBytes;
  }
  std::ranges::sort(Built.Kernels, {}, &CompiledKernel::Symbol);
  return Built;
}

void markRefused(Image &Built, ArrayRef<PtxKernel> Outline,
                 std::vector<CompileError> CompileErrors) {
  for (CompiledKernel &Kernel : Built.Kernels) {
    const CompileError *Refused =
        findCompileError(CompileErrors, Kernel.Symbol);
    if (!Refused)
      continue;
    Kernel.Uses = {};
    Kernel.WhyUnknown = describeCompileError(*Refused);
    if (Refused->Exceeded == CompileError::Limit::StaticShared)
      Kernel.Uses.StaticSharedBytes = Refused->Used;
    for (const PtxKernel &Declared : Outline)
      if (Declared.Name == Kernel.Symbol)
        Kernel.Uses.ParameterBytes = Declared.ParameterBytes;
  }
  if (const CompileError *WholeFile = findCompileError(CompileErrors, ""))
    Built.ConstantBytes = WholeFile->Used;
  Built.CompileErrors = std::move(CompileErrors);
}

/// Returns whether a kernel was refused for the first time.
bool addCompileErrors(ArrayRef<CompileError> New,
                      std::vector<CompileError> &Known) {
  std::vector<CompileError> Before = Known;
  bool NewKernel = false;
  for (const CompileError &Each : New)
    if (!findCompileError(Before, Each.Symbol)) {
      Known.push_back(Each);
      NewKernel |= !Each.Symbol.empty();
    }
  return NewKernel;
}

} // namespace

Expected<Image> assemblePtx(const Toolkit &Cuda, StringRef Ptx, Target Arch,
                            ArrayRef<std::string> PtxasFlags,
                            const ProcessOptions &Options) {
  Ptx = withoutByteOrderMark(Ptx);
  std::vector<PtxKernel> Outline = findPtxKernels(Ptx);
  std::vector<std::string> Flags = PtxasFlags;
  bool Relocatable =
      is_contained(Flags, "-c") || is_contained(Flags, "--compile-only");
  std::vector<CompileError> CompileErrors;
  ToolReport LastError;
  std::optional<Image> Built;

  // Each iteration but the last removes one cause of failure.
  while (!Built) {
    auto IsRefused = [&](const PtxKernel &Each) {
      return findCompileError(CompileErrors, Each.Name) != nullptr;
    };
    Expected<Attempt> Tried = runPtxas(
        Cuda, withEmptyKernels(Ptx, Outline, IsRefused), Arch, Flags, Options);
    if (!Tried)
      return Tried.takeError();
    ToolReport &Report = Tried->Report;
    if (Report.ParameterLimit && Report.CompileErrors.empty())
      for (const PtxKernel &Each : Outline)
        if (Each.ParameterBytes > *Report.ParameterLimit)
          Report.CompileErrors.push_back({CompileError::Limit::Parameters,
                                          Each.Name.str(), Each.ParameterBytes,
                                          *Report.ParameterLimit, ""});
    if (!Tried->Cubin.empty()) {
      if (Error Failure =
              imageFromCubin(std::move(*Tried), Outline).moveInto(Built))
        return Failure;
    } else if (!Report.OtherError.empty()) {
      if (CompileErrors.empty())
        return createStringError("ptxas failed for " + Arch.name() + ": " +
                                 Report.OtherError);
      // Debug information still refers to the bodies that were emptied.
      Built = imageFromReport(LastError, Outline, Relocatable);
    } else if (!Report.Undefined.empty() && !Relocatable) {
      Relocatable = true;
      Flags.emplace_back("--compile-only");
    } else if (addCompileErrors(Report.CompileErrors, CompileErrors)) {
      LastError = std::move(Report);
    } else if (CompileErrors.empty()) {
      return createStringError("ptxas wrote no cubin for " + Arch.name());
    } else {
      Built = imageFromReport(Report, Outline, Relocatable);
    }
  }
  Built->Arch = Arch;
  for (CompiledKernel &Kernel : Built->Kernels)
    Kernel.Arch = Arch;
  Built->Compiler.clear();
  markRefused(*Built, Outline, std::move(CompileErrors));
  return std::move(*Built);
}

Image unassembledImage(StringRef Ptx, Target Arch) {
  Image Built = imageFromReport({}, findPtxKernels(Ptx), /*Relocatable=*/false);
  Built.Arch = Arch;
  for (CompiledKernel &Kernel : Built.Kernels) {
    Kernel.Arch = Arch;
    Kernel.WhyUnknown = "it is still being compiled";
  }
  return Built;
}

} // namespace rure
