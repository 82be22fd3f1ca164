#include "rure/Toolchain/Includes.h"

#include "Lines.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rure {

/// Each may be included twice, and in any order. Files share as far as their
/// lists agree, so the slow and common ones come first.
static constexpr StringRef LargeLibraries[] = {"cooperative_groups.h",
                                               "cooperative_groups/reduce.h",
                                               "cublas_v2.h",
                                               "cuda_fp16.h",
                                               "cuda_bf16.h",
                                               "string",
                                               "fstream",
                                               "iostream",
                                               "algorithm",
                                               "vector",
                                               "sstream",
                                               "memory",
                                               "map",
                                               "unordered_map",
                                               "functional",
                                               "mutex",
                                               "chrono",
                                               "thread",
                                               "random",
                                               "cuda_fp8.h",
                                               "mma.h",
                                               "curand_kernel.h",
                                               "cuda/barrier",
                                               "cuda/pipeline",
                                               "cub/cub.cuh",
                                               "thrust/device_vector.h",
                                               "thrust/sort.h"};

static StringRef unquoted(StringRef Header) {
  return Header.drop_front().drop_back();
}

IncludeReader::Directives IncludeReader::parse(StringRef Text) {
  Directives Found;
  LineReader Lines(Text);
  Line Read = Lines.read();
  // How many #if lines are open, the guard's apart.
  int Depth = 0;
  bool GuardIsOpen = false;
  if (Read.startsWith({"#", "pragma", "once"})) {
    Found.Guard = "";
    Read = Lines.read();
  } else if (Read.startsWith({"#", "ifndef"}) && Read.Words.size() == 3) {
    StringRef Name = Read.Words[2];
    Read = Lines.read();
    if ((GuardIsOpen = Read.startsWith({"#", "define", Name}))) {
      Found.Guard = Name;
      Read = Lines.read();
    } else {
      Found.Conditions = Name;
      ++Depth;
    }
  }
  Found.OpensWithInclude = Depth == 0 && Read.header();

  for (; !Read.Words.empty(); Read = Lines.read()) {
    StringRef Verb =
        Read.Words[0] == "#" && Read.Words.size() > 1 ? Read.Words[1] : "";
    if (Depth < 0 || (GuardIsOpen && Depth == 0 && Verb.starts_with("el"))) {
      Found.Guard.reset();
      Found.OpensWithInclude = false;
    }
    if (std::optional<StringRef> Header = Read.header())
      Found.Includes.emplace_back(*Header, Depth <= 0);
    else
      Found.IncludesOtherwise |=
          Verb.starts_with("include") || Verb == "import";
    if (Verb.starts_with("if") || Verb.starts_with("elif"))
      Found.Conditions += Read.Text;
    Depth += Verb.starts_with("if") - (Verb == "endif");
  }
  return Found;
}

const IncludeReader::Directives &IncludeReader::directivesOf(StringRef Path) {
  auto [Known, IsNew] = Parsed.try_emplace(Path);
  if (!IsNew)
    return Known->second;
  if (std::optional<std::string> Text = Replace(Path))
    Known->second = parse(*Text);
  else if (auto Saved = Files.getBufferForFile(Path))
    Known->second = parse((*Saved)->getBuffer());
  return Known->second;
}

const std::string &IncludeReader::fileAt(const Twine &Path) {
  auto [Known, IsNew] = Paths.try_emplace(Path.str());
  if (!IsNew)
    return Known->second;
  StringRef Spelled = Known->first();
  // A link to a file keeps its folder, where its own includes are looked for.
  SmallString<256> Folder;
  if (auto Status = Files.status(Spelled);
      Status && Status->isRegularFile() &&
      !Files.getRealPath(sys::path::parent_path(Spelled), Folder))
    Known->second = (Folder + "/" + sys::path::filename(Spelled)).str();
  return Known->second;
}

/// The includes of one source file.
class IncludeReader::Walk {
public:
  Walk(IncludeReader &Reader, const HeaderFolders &Folders)
      : Reader(Reader), Folders(Folders) {}

  Located locate(StringRef Header, StringRef From) {
    StringRef Name = unquoted(Header);
    bool IsQuoted = Header.starts_with('"');
    if (IsQuoted) {
      const std::string &Beside =
          Reader.fileAt(sys::path::parent_path(From) + "/" + Name);
      if (!Beside.empty())
        return {Beside, '"' + Beside + '"'};
    }
    for (const std::string &Folder : concat<const std::string>(
             ArrayRef(Folders.Quoted).take_front(IsQuoted ? SIZE_MAX : 0),
             Folders.Angled, Folders.System))
      if (const std::string &Path = Reader.fileAt(Folder + "/" + Name);
          !Path.empty())
        return {Path, Header.str()};
    return {"", Header.str()};
  }

  std::vector<OpeningStep> libraries(StringRef File) {
    StringSet<> Outside = reach(File, /*OnlyCertain=*/true).Outside;
    std::vector<OpeningStep> Steps;
    for (StringRef Name : LargeLibraries)
      if (Outside.contains(Name))
        Steps.push_back({"", ("<" + Name + ">").str()});
    return Steps;
  }

  /// The innermost first. To include one sooner changes nothing, since nothing
  /// precedes it and it is read once.
  std::vector<OpeningStep> firstHeaders(std::string File,
                                        std::vector<std::string> &Guards) {
    std::vector<OpeningStep> Steps;
    StringSet<> Enclosing;
    while (true) {
      const Directives &Outer = Reader.directivesOf(File);
      std::string Guard = Outer.Guard.value_or("");
      if (!Outer.OpensWithInclude || is_contained(Guards, Guard))
        return Steps;
      if (!Guard.empty())
        Guards.push_back(Guard);
      Located Inner = locate(Outer.Includes.front().first, File);
      Enclosing.insert(File);
      if (Inner.Path.empty() || looksBack(Inner.Path, Enclosing, Guards))
        return Steps;
      if (Reader.directivesOf(Inner.Path).Guard)
        Steps.insert(Steps.begin(), {"", Inner.Name});
      File = Inner.Path;
    }
  }

  struct Reach {
    SetVector<std::string, std::vector<std::string>, StringSet<>> Own;
    StringSet<> Outside;
    /// A quoted name that may be in use leads nowhere.
    bool MissesOne = false;
  };

  Reach reach(StringRef File, bool OnlyCertain) {
    Reach Found;
    Found.Own.insert(File.str());
    for (size_t Next = 0; Next != Found.Own.size(); ++Next) {
      std::string From = Found.Own[Next];
      for (const auto &[Header, IsCertain] :
           Reader.directivesOf(From).Includes) {
        if (OnlyCertain && !IsCertain)
          continue;
        if (Located Where = locate(Header, From); !Where.Path.empty()) {
          Found.Own.insert(Where.Path);
        } else {
          Found.Outside.insert(unquoted(Header));
          Found.MissesOne |= !IsCertain && Header.starts_with('"');
        }
      }
    }
    return Found;
  }

private:
  /// Whether it may include one of the files that led to it, or test its guard.
  bool looksBack(StringRef Header, const StringSet<> &Enclosing,
                 ArrayRef<std::string> Guards) {
    return any_of(reach(Header, /*OnlyCertain=*/false).Own, [&](StringRef Own) {
      StringRef Conditions = Reader.directivesOf(Own).Conditions;
      return Enclosing.contains(Own) || any_of(Guards, [&](StringRef Guard) {
               return Conditions.contains(Guard);
             });
    });
  }

  IncludeReader &Reader;
  const HeaderFolders &Folders;
};

std::optional<std::vector<std::string>>
IncludeReader::everyHeader(ArrayRef<std::string> Sources,
                           const HeaderFolders &Folders) {
  std::vector<std::string> All;
  for (const std::string &Source : Sources) {
    Walk::Reach Found =
        Walk(*this, Folders).reach(fileAt(Source), /*OnlyCertain=*/false);
    if (Found.MissesOne || any_of(Found.Own, [&](StringRef Own) {
          return Own.empty() || directivesOf(Own).IncludesOtherwise;
        }))
      return std::nullopt;
    append_range(All, Found.Own);
  }
  return All;
}

Opening IncludeReader::opening(StringRef File, StringRef Text,
                               const HeaderFolders &Folders) {
  std::string Path = fileAt(File);
  Parsed[Path] = parse(Text);
  HeaderFolders Users = Folders.usersOnly();
  Walk Includes(*this, Users);
  Opening Found = readOpening(Text);
  for (OpeningStep &Step : Found.Steps)
    Step.Header = Includes.locate(Step.Header, Path).Name;
  Found.Libraries = Includes.libraries(Path);

  std::vector<OpeningStep> First = Includes.firstHeaders(Path, Found.Guards);
  if (!First.empty() && !Found.Steps.empty() &&
      First.back().Header == Found.Steps.front().Header)
    First.pop_back();
  Found.Steps.insert(Found.Steps.begin(), First.begin(), First.end());
  return Found;
}

} // namespace rure
