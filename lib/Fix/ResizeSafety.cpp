#include "ResizeSafety.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace rure {
namespace {

using Names = SetVector<StringRef>;

bool isFunction(const TopLevel &Declaration) {
  return !Declaration.IsMacro && Declaration.Tokens.back().Text == "}";
}

/// As in "Block = 256", "Block.x = 256" and "dim3 Block(256)".
bool defines(Mention Name) {
  StringRef Next = Name[1] == "." ? Name[3] : Name[1];
  return clang::isValidAsciiIdentifier(Name[0]) && Name[-1] != "." &&
         (Next == "=" ||
          ((Next == "(" || Next == "{") &&
           (clang::isValidAsciiIdentifier(Name[-1]) || Name[-1] == ",")) ||
          is_contained({"+=", "-=", "*=", "/=", "<<=", ">>="}, Next));
}

/// The statement, with the braces of an initialiser that it holds.
std::vector<Mention> around(Mention At) {
  while (At.Index != 0 && At[-1] != ";" && At[-1] != "}" &&
         (At[-1] != "{" || (At[-2] != ")" && At[-2] != "else")))
    --At.Index;
  std::vector<Mention> Tokens;
  for (; !At[0].empty() && At[0] != ";" && (At[0] != "{" || At[-1] != ")");
       ++At.Index)
    Tokens.push_back(At);
  return Tokens;
}

bool isLaunch(Mention At) {
  return At[0] == "<<<" || At[0].starts_with("cudaLaunch");
}

class ResizeReview {
public:
  ResizeReview(const WholeProgram &Program, const SourceIndex &Source)
      : Program(Program), Source(Source) {}

  std::string whyUnsafe(ArrayRef<Mention> Edited) {
    const std::string &File = Edited.front().In->File->Path;
    if (!isMainFile(File))
      return "other files may take their size from this header";
    for (const Mention &At : Edited) {
      if (At.isConditional())
        return "an #if picks this size, at " + At.location();
      Pending.push_back(At);
    }
    while (!Pending.empty()) {
      Mention Use = Pending.pop_back_val();
      // Another source file has its own macros and constants.
      if (const std::string &In = Use.In->File->Path;
          In != File && isMainFile(In))
        continue;
      if (std::string Why = follow(Use); !Why.empty())
        return Why;
    }
    return "";
  }

private:
  bool isMainFile(StringRef Path) const {
    return any_of(Program.units(),
                  [&](const Unit *Each) { return Each->File == Path; });
  }

  /// The compiler saw no use of the size in an assertion, so it is compiled
  /// out.
  bool isInUnseenCode(Mention Use) const {
    return Source.isInVaryingMacro(Use) ||
           any_of(Use.statement(), [&](const SourceToken &Each) {
             return Source.mayExpandTo(Each.Text, {"assert"});
           });
  }

  /// \p Use is the size, or a name that is computed from it.
  std::string follow(Mention Use) {
    if (Use.isConditional() ||
        (isFunction(*Use.In) ? isInUnseenCode(Use) : Use.In->Varies))
      return "another build may use the size in another way, at " +
             Use.location();
    if (any_of(Use.statement(), [&](const SourceToken &Each) {
          return Source.mayExpandTo(Each.Text, {"##"});
        }))
      return "a macro may paste the size into a name, at " + Use.location();
    if (!isFunction(*Use.In)) {
      for (StringRef Name : Use.In->Names) {
        if (Source.isInDirective(Name))
          return ("a directive depends on '" + Name + "'").str();
        if (Followed.emplace(nullptr, Name).second)
          append_range(Pending, Source.mentionsOf(Name));
      }
      return "";
    }
    std::vector<Mention> Statement = around(Use);
    if (any_of(Statement, [&](const Mention &Each) {
          return isLaunch(Each) || Source.mayExpandTo(Each[0], {"<<<"});
        }))
      return checkLaunch(Statement);
    for (const Mention &Each : Statement)
      if (defines(Each) && Followed.emplace(Use.In, Each[0]).second)
        append_range(Pending, mentionsIn(*Use.In, Each[0]));
    return "";
  }

  std::vector<Mention> mentionsIn(const TopLevel &Function,
                                  StringRef Name) const {
    std::vector<Mention> Found;
    copy_if(Source.mentionsOf(Name), std::back_inserter(Found),
            [&](const Mention &Each) { return Each.In == &Function; });
    return Found;
  }

  /// The proof rests on the kernel, and on all that the launch is computed
  /// from.
  std::string checkLaunch(ArrayRef<Mention> Statement) const {
    const TopLevel &Function = *Statement.front().In;
    Names Used;
    for (const Mention &Each : Statement)
      Used.insert(Each[0]);
    for (size_t I = 0; I != Used.size(); ++I) {
      StringRef Name = Used[I];
      for (const Mention &Each : mentionsIn(Function, Name)) {
        if (!defines(Each))
          continue;
        if (Each.isConditional())
          return "another build may give the launch other values, at " +
                 Each.location();
        for (const Mention &Part : around(Each))
          Used.insert(Part[0]);
      }
      if (Source.varies(Name) && !is_contained(Function.Names, Name))
        return ("'" + Name + "' may differ in another build").str();
    }
    for (StringRef Name : Function.Names)
      for (const Mention &Call : Source.mentionsOf(Name))
        if (Name != "main" && Call.In != &Function &&
            Source.varyingCaller(*Call.In))
          return "another build may give the launch other values, from " +
                 Call.location();
    return "";
  }

  const WholeProgram &Program;
  const SourceIndex &Source;
  SmallVector<Mention> Pending;
  /// The names that were added, each with its function or null.
  std::set<std::pair<const TopLevel *, StringRef>> Followed;
};

} // namespace

std::string whyResizeIsUnsafe(const WholeProgram &Program,
                              const SourceIndex &Source,
                              ArrayRef<Mention> Edited) {
  return ResizeReview(Program, Source).whyUnsafe(Edited);
}

} // namespace rure
