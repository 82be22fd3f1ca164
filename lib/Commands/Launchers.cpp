// Finds the compiler in a command, behind env, ccache, "cd DIR &&" and the
// like.

#include "PartialJob.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace rure {
namespace {

bool isAssignment(StringRef Word) {
  StringRef Name = Word.split('=').first;
  return Name != Word && !Name.empty() &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; });
}

bool isSeparator(StringRef Word) {
  return is_contained({"&&", "||", ";", "|", "&"}, Word);
}

/// The arguments up to the end of the shell command, less its redirections.
std::vector<std::string> argumentsIn(ArrayRef<std::string> Words) {
  std::vector<std::string> Args;
  for (size_t I = 0; I < Words.size() && !isSeparator(Words[I]); ++I) {
    StringRef Operator = StringRef(Words[I]).ltrim("12&");
    if (Operator.starts_with(">"))
      I += Operator.ltrim('>').empty();
    else
      Args.push_back(Words[I]);
  }
  return Args;
}

/// "sh -c", "bash -euc" or "env -S": the next word is a whole command.
bool precedesScript(StringRef Word) {
  return Word == "-S" || (Word.consume_front("-") && Word.ends_with("c") &&
                          all_of(Word, isLower));
}

/// Whether the compiler that \p Words start with only prepares for a later one,
/// as in "g++ -c gen.cpp && nvcc -c a.cu".
bool yieldsToLaterCompile(const CompileJob &Job, ArrayRef<std::string> Words) {
  ArrayRef<std::string> Own = Words.take_until(isSeparator);
  if (none_of(Words.drop_front(Own.size()), [](StringRef Word) {
        return !Word.starts_with("-") && driverNamed(Word) != Driver::Unknown;
      }))
    return false;
  return any_of(Own,
                [](StringRef Word) {
                  return is_contained({"-E", "-M", "-MM"}, Word);
                }) ||
         none_of(Own, [&](StringRef Word) {
           return absolutePath(Job.Directory, Word) == Job.File;
         });
}

/// Notes what \p Word, which follows \p Before, does to the environment or the
/// directory. False if it does nothing to either.
bool readAttributeCall(PartialJob &Into, StringRef Before, StringRef Word) {
  if (is_contained({"cd", "chdir", "-C", "--chdir"}, Before) ||
      Word.consume_front("--chdir=")) {
    Into.Job.Directory = absolutePath(Into.Job.Directory, Word);
  } else if (Before == "-u" || Before == "--unset" ||
             Word.consume_front("--unset=")) {
    Into.Environment[Word] = "";
  } else if (isAssignment(Word)) {
    Into.Environment[Word.split('=').first] = Word.split('=').second;
  } else if (sys::path::filename(Before) == "env" &&
             (Word == "-i" || Word == "--ignore-environment")) {
    Into.Environment.clear();
    Into.ClearsEnvironment = true;
  } else {
    return false;
  }
  return true;
}

} // namespace

Driver driverNamed(StringRef Program) {
  StringRef Name = sys::path::filename(Program);
  // The "g++" of "x86_64-linux-gnu-g++-12". The name must end there: we run
  // what we take for a compiler, and gcc-ar or clang-format is none.
  Name.consume_back(".exe");
  StringRef Kind = Name.rtrim("0123456789.-");
  Kind = Kind.substr(Kind.rfind('-') + 1);
  auto Is = [&](ArrayRef<StringRef> Names) {
    return is_contained(Names, Kind);
  };
  if (Name.starts_with("nvcc_wrapper"))
    return Driver::NvccWrapper;
  if (Name.starts_with("nvcc"))
    return Driver::Nvcc;
  if (Is({"hipcc", "amdclang", "amdclang++"}))
    return Driver::Hip;
  if (Is({"nvc", "nvc++", "pgcc", "pgc++"}))
    return Driver::NvHpc;
  if (Name == "cc1" ||
      Is({"cc1plus", "cicc", "cudafe++", "ptxas", "fatbinary", "nvlink"}))
    return Driver::Subprocess;
  if (Is({"clang", "clang++"}))
    return Driver::Clang;
  return Is({"gcc", "g++", "cc", "c++"}) ? Driver::Gcc : Driver::Unknown;
}

bool isLauncher(StringRef Program) {
  return is_contained({"env",    "cmake",    "ctest",      "cd",     "export",
                       "sh",     "bash",     "dash",       "nice",   "ionice",
                       "chrt",   "taskset",  "numactl",    "time",   "timeout",
                       "stdbuf", "nohup",    "setsid",     "flock",  "prlimit",
                       "ccache", "sccache",  "buildcache", "distcc", "icecc",
                       "icerun", "rure-tidy"},
                      sys::path::filename(Program));
}

std::string PartialJob::variable(StringRef Name) const {
  if (ClearsEnvironment || Environment.contains(Name))
    return Environment.lookup(Name);
  return sys::Process::GetEnv(Name).value_or("");
}

std::vector<std::string> skipLaunchers(PartialJob &Into,
                                       std::vector<std::string> Words) {
  // Only a launcher's options may stand before the compiler.
  bool InLauncher = any_of(Words, isSeparator), InScript = false;
  std::optional<size_t> Unknown;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I], Before = I ? StringRef(Words[I - 1]) : "";
    if (InLauncher && !InScript && precedesScript(Before) &&
        Word.contains(' ')) {
      std::vector<std::string> Script = splitShellWords(Word);
      Words.resize(I--);
      append_range(Words, Script);
      InScript = true;
      continue;
    }
    Word.consume_back(";");
    if (readAttributeCall(Into, Before, Word))
      continue;
    if (isLauncher(Word)) {
      InLauncher = true;
    } else if (Word.starts_with("-") && !InLauncher) {
      break;
    } else if (absolutePath(Into.Job.Directory, Word) == Into.Job.File) {
      // Here the file is only prepared, or named to a launcher such as ctest.
      auto Next = find_if(drop_begin(Words, I), [](StringRef Later) {
        return isSeparator(Later) || Later == "--";
      });
      if (Next == Words.end())
        break;
      I = Next - Words.begin();
    } else if (!Word.starts_with("-") && driverNamed(Word) != Driver::Unknown) {
      if (yieldsToLaterCompile(Into.Job, ArrayRef(Words).drop_front(I))) {
        I = find_if(drop_begin(Words, I), isSeparator) - Words.begin();
        continue;
      }
      Into.Kind = driverNamed(Word);
      Into.Program = Word;
      // kokkos_launch_compiler names the host compiler after the wrapper.
      while (
          Into.Kind == Driver::NvccWrapper && I + 1 < Words.size() &&
          !Words[I + 1].starts_with('-') &&
          is_contained({Driver::Gcc, Driver::Clang}, driverNamed(Words[I + 1])))
        ++I;
      return argumentsIn(ArrayRef(Words).drop_front(I + 1));
    } else if (!Unknown && !Word.empty() && !Word.starts_with("-") &&
               !isDigit(Word[0]) && !isSeparator(Word)) {
      Unknown = I;
    }
  }
  if (!Unknown)
    return {};
  Into.Program = Words[*Unknown];
  return argumentsIn(ArrayRef(Words).drop_front(*Unknown + 1));
}

} // namespace rure
