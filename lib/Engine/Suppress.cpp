#include "Suppress.h"

#include "rure/Program/SourceFiles.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace rure {
namespace {

class NoLint {
public:
  explicit NoLint(ArrayRef<Overlay> Unsaved) {
    for_each(Unsaved, [&](const Overlay &Each) { Files.replace(Each); });
  }

  bool covers(const Location &Where, StringRef Check) {
    clang::SourceLocation Loc = Files.locate(Where);
    if (Loc.isInvalid())
      return false;
    clang::DiagnosticStorage NoArguments;
    SmallVector<clang::tooling::Diagnostic, 0> Malformed;
    bool IsCovered = Handler.shouldSuppress(
        clang::DiagnosticsEngine::Warning,
        clang::Diagnostic(&Files.Diagnostics, Loc, 0, NoArguments, ""), Check,
        Malformed, /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
    for (const clang::tooling::Diagnostic &Each : Malformed)
      Complaints.push_back({{Where.File}, Each.Message.Message});
    return IsCovered;
  }

  std::vector<Note> Complaints;

private:
  SourceFiles Files;
  clang::tidy::NoLintDirectiveHandler Handler;
};

bool isFiltered(const Draft &Found, const FileConfig &Config,
                const std::set<std::string> &MainFiles) {
  const std::string &File = Found.Where.File;
  if (MainFiles.contains(File) ||
      (Found.Level == Severity::Error && !Config.FilterHidesErrors))
    return false;
  return isFilteredHeader(File, Config);
}

} // namespace

bool isFilteredHeader(StringRef File, const FileConfig &Config) {
  return (!Config.HeaderFilter.empty() &&
          !Regex(Config.HeaderFilter).match(File)) ||
         (!Config.ExcludedHeaders.empty() &&
          Regex(Config.ExcludedHeaders).match(File));
}

std::vector<Note> suppressDrafts(const Inputs &Run, InputGroup Group) {
  NoLint Comments(Run.Unsaved);
  for (Input &File : make_pointee_range(Group))
    erase_if(File.Checked.Drafts, [&](const Draft &Found) {
      return isFiltered(Found, File.Config, Run.MainFiles) ||
             Comments.covers(Found.Where, Found.Check) ||
             any_of(Found.Route, [&](const Note &Step) {
               return Comments.covers(Step.Where, Found.Check);
             });
    });
  return std::move(Comments.Complaints);
}

} // namespace rure
