// The user's code and its libraries see the macros of the compiler that builds
// them. NVIDIA's headers see clang, or they would use what only nvcc has. The C
// and C++ libraries see nvcc with clang as its host compiler.

#include "Bridges.h"
#include "rure/Commands/CompilerMacros.h"
#include "rure/Dialect/Dialect.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace rure {
namespace {

ArrayRef<Token> namesIn(Preprocessor &Macros, StringRef List) {
  const MacroInfo *Names = Macros.getMacroInfo(Macros.getIdentifierInfo(List));
  return Names ? Names->tokens() : ArrayRef<Token>();
}

/// An include directory that has the file Marker has such headers in Directory.
struct Library {
  StringRef Marker;
  StringRef Directory = "";
};

/// That finds a project's own copy of CCCL too.
constexpr Library Vendors[] = {
    {"cuda_runtime.h"},
    {"__clang_cuda_runtime_wrapper.h"},
    {"cuda/std/version", "cuda/"},
    {"nv/target", "nv/"},
    {"cub/version.cuh", "cub/"},
    {"thrust/version.h", "thrust/"},
};

/// They use what only GCC has once they see its macros.
constexpr Library StandardLibraries[] = {
    {"stdio.h"},       {"bits/wordsize.h"},  {"cstddef"},
    {"__config_site"}, {"bits/c++config.h"}, {"backward_warning.h"},
};

std::vector<std::string> findDirectories(Preprocessor &Macros,
                                         ArrayRef<Library> Libraries) {
  std::vector<std::string> Directories;
  for (const DirectoryLookup &Dir :
       Macros.getHeaderSearchInfo().search_dir_range()) {
    std::string Prefix = Dir.getName().rtrim('/').str() + "/";
    for (const auto &[Marker, Directory] : Libraries)
      if (Macros.getFileManager().getVirtualFileSystem().exists(Prefix +
                                                                Marker))
        Directories.push_back(Prefix + Directory.str());
  }
  return Directories;
}

class MacroSwitch : public PPCallbacks {
public:
  explicit MacroSwitch(Preprocessor &Macros)
      : Macros(Macros), VendorDirectories(findDirectories(Macros, Vendors)),
        StandardDirectories(findDirectories(Macros, StandardLibraries)) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation Loc) override {
    OptionalFileEntryRef Entry =
        Macros.getSourceManager().getFileEntryRefForID(File);
    auto IsIn = [&](ArrayRef<std::string> Directories) {
      return Entry && llvm::any_of(Directories, [&](StringRef Directory) {
               return Entry->getName().starts_with(Directory);
             });
    };
    bool IsVendors = IsIn(VendorDirectories);
    bool IsClangsOnly =
        IsVendors && (Entry->getName().ends_with("/cuda.h") ||
                      Entry->getName().contains("/__clang_cuda_"));
    if (!IsVendors || std::exchange(HidesCommandLine, false))
      restoreHidden(Loc);
    if (IsVendors)
      for (const Token &Name : namesIn(Macros, HiddenMacros))
        hide(Name.getIdentifierInfo(), Loc);
    if (IsClangsOnly)
      hideCommandLine(Loc);

    bool IsUsers = Entry && !IsVendors &&
                   !(SrcMgr::isSystem(Kind) && IsIn(StandardDirectories)) &&
                   !isDialectFile(Entry->getName());
    if (Macros.isMacroDefined(IsUsers ? StandbyPrefix.str() + SwapMarker.str()
                                      : SwapMarker.str()))
      for (const Token &Name : namesIn(Macros, SwappedMacros))
        swapWithStandby(Name.getIdentifierInfo()->getName(), Loc);
  }

private:
  void set(IdentifierInfo *Macro, MacroInfo *Definition, SourceLocation Loc) {
    if (Definition)
      Macros.appendDefMacroDirective(Macro, Definition, Loc);
    else if (Macros.isMacroDefined(Macro))
      Macros.appendMacroDirective(Macro, new (Macros.getPreprocessorAllocator())
                                             UndefMacroDirective(Loc));
  }

  void swapWithStandby(StringRef Name, SourceLocation Loc) {
    IdentifierInfo *Active = Macros.getIdentifierInfo(Name);
    IdentifierInfo *Standby =
        Macros.getIdentifierInfo((StandbyPrefix + Name).str());
    MacroInfo *WasActive = Macros.getMacroInfo(Active);
    set(Active, Macros.getMacroInfo(Standby), Loc);
    set(Standby, WasActive, Loc);
  }

  void hide(IdentifierInfo *Macro, SourceLocation Loc) {
    if (Macro && Macros.getMacroInfo(Macro)) {
      Hidden.emplace_back(Macro, Macros.getMacroInfo(Macro));
      set(Macro, nullptr, Loc);
    }
  }

  /// clang includes cuda.h and its own headers where nvcc does not, and -DN=128
  /// would break their parameters named N. Their own options start with "_" or
  /// "CU".
  void hideCommandLine(SourceLocation Loc) {
    HidesCommandLine = true;
    for (const auto &[Definition, IsUndef] :
         Macros.getPreprocessorOpts().Macros)
      if (StringRef Name = StringRef(Definition).split('=').first;
          !Name.starts_with("_") && !Name.starts_with_insensitive("cu"))
        hide(Macros.getIdentifierInfo(Name), Loc);
  }

  void restoreHidden(SourceLocation Loc) {
    for (auto [Macro, Definition] : Hidden)
      set(Macro, Definition, Loc);
    Hidden.clear();
  }

  Preprocessor &Macros;
  std::vector<std::string> VendorDirectories, StandardDirectories;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> Hidden;
  bool HidesCommandLine = false;
};

} // namespace

void hideNvccFromVendorHeaders(Preprocessor &Macros) {
  Macros.addPPCallbacks(std::make_unique<MacroSwitch>(Macros));
}

} // namespace rure
