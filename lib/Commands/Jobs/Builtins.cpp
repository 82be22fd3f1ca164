#include "Builtins.h"

#include "Ask.h"
#include "rure/Commands/CompilerMacros.h"
#include "rure/Support/Paths.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rure {
namespace {

/// The macros by which code tells one C++ compiler from another.
constexpr StringLiteral IdentityMacros =
    "__clang__ __clang_major__ __clang_minor__ __clang_patchlevel__ "
    "__clang_version__ __llvm__ __CUDA__ __NVPTX__ __GNUC__ __GNUC_MINOR__ "
    "__GNUC_PATCHLEVEL__ __GNUG__ __VERSION__";
/// The macros of a host compiler's options that our own compiles do not take.
constexpr StringLiteral ModeMacros =
    "__OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__ __FAST_MATH__ __PIC__ "
    "__pic__ __PIE__ __pie__ __SANITIZE_ADDRESS__ __SANITIZE_THREAD__";

/// What a C++ compiler says of itself.
struct HostCompiler {
  explicit HostCompiler(StringRef Listing) {
    bool InSearchPath = false;
    for (StringRef Line : split(Listing, '\n')) {
      if (Line.consume_front("#define "))
        Macros[Line.split(' ').first] = Line.split(' ').second;
      else if (!Line.starts_with(" "))
        InSearchPath = Line.starts_with("#include <...>");
      else if (InSearchPath &&
               (Line.contains("/c++") || Line.contains("/g++-")))
        LibraryDirectories.push_back(realPath(Line.trim()));
      else if (InSearchPath && Line.trim() != "/usr/include" &&
               Line.ends_with("/usr/include"))
        SysrootHeaders = realPath(Line.trim());
    }
  }

  StringMap<std::string> Macros;
  std::vector<std::string> LibraryDirectories;
  /// Where it brings its own C library, as conda's does.
  std::string SysrootHeaders;
};

void addLibrary(PartialJob &Into, const HostCompiler &Host) {
  if (!Into.NamesLibrary)
    for (const std::string &Directory : Host.LibraryDirectories)
      append_values(Into.Job.BuiltinFlags, "-stdlib++-isystem", Directory);
  // The machine may have none.
  if (!Host.SysrootHeaders.empty())
    append_values(Into.Job.BuiltinFlags, "-idirafter", Host.SysrootHeaders);
}

void addDefaultLibrary(PartialJob &Into) {
  addLibrary(Into, HostCompiler(askHostCompiler(Into, "gcc", {}).Output));
}

/// Shows the user's files the values that \p Names have in \p Macros.
void addMacros(CompileJob &Job, StringMap<std::string> Macros,
               const Twine &Names = IdentityMacros) {
  std::string All = (SwapMarker + " " + Names).str();
  std::string List = ("-D" + SwappedMacros + "=").str();
  Macros[SwapMarker] = "1";
  for (StringRef Name : split(All, ' ')) {
    // The command's own -D or -U holds in every file.
    if (any_of(Job.ClangFlags,
               [&](StringRef Flag) { return Flag.contains(Name); }))
      continue;
    List += (" " + Name).str();
    if (Macros.contains(Name))
      Job.BuiltinFlags.push_back(
          ("-D" + StandbyPrefix + Name + "=" + Macros[Name]).str());
  }
  Job.BuiltinFlags.push_back(List);
}

} // namespace

std::string addHostBuiltins(PartialJob &Into, StringRef Compiler,
                            ArrayRef<std::string> Flags) {
  ProcessResult Answer = askHostCompiler(Into, Compiler, Flags);
  if (Answer.Status != 0)
    Answer = askHostCompiler(Into, Compiler, {});
  if (Answer.Status != 0)
    return "";
  HostCompiler Host(Answer.Output);
  addLibrary(Into, Host);
  addMacros(Into.Job, Host.Macros, IdentityMacros + " " + ModeMacros);
  return Host.Macros.lookup("__cplusplus");
}

void addClangBuiltins(PartialJob &Into) {
  HostCompiler Clang(
      askHostCompiler(Into, Into.Kind == Driver::Clang ? Into.Program : "", {})
          .Output);
  // Our own clang has its macros. It needs only a C++ library that is whole.
  if (Clang.LibraryDirectories.empty())
    return addDefaultLibrary(Into);
  addLibrary(Into, Clang);
  Clang.Macros["__CUDA__"] = Clang.Macros["__NVPTX__"] = "1";
  addMacros(Into.Job, Clang.Macros);
}

void addNvrtcBuiltins(PartialJob &Into) {
  // NVRTC has no C++ library, but clang's CUDA headers need one.
  addDefaultLibrary(Into);
  addMacros(Into.Job, {});
}

} // namespace rure
