// What one analysis found, tied to bytes of text so that it can follow edits.

#ifndef RURE_LIB_EDITOR_RESULTS_H
#define RURE_LIB_EDITOR_RESULTS_H

#include "Text.h"
#include "rure/Support/Archive.h"

#include <map>

namespace rure::editor {

/// A range of a file, with a message about it or the text to replace it.
struct Mark {
  /// A real path.
  std::string File;
  /// Nothing once that part has been deleted.
  std::optional<Extent> Where;
  std::string Text;
};

struct QuickFix {
  std::string Title;
  bool IsSafe = false;
  std::vector<Mark> Edits;
};

struct Issue {
  Mark Message;
  std::string Check;
  bool IsError = false;
  std::vector<Mark> Notes;
  std::vector<QuickFix> Fixes;
  /// The early results of its analysis did not have it.
  bool CameLate = false;

  bool isAtPlaceOf(const Issue &Other) const {
    return Check == Other.Check && Message.File == Other.Message.File &&
           Message.Where && Other.Message.Where &&
           Message.Where->Begin == Other.Message.Where->Begin;
  }
};

/// One instantiation of a kernel.
struct KernelCard {
  std::string Identifier;
  std::string Name;
  /// Its resource usage and its launches' contracts, for each architecture.
  std::vector<std::string> Lines;
  /// Its definition and its launches.
  std::vector<Mark> Locations;
};

struct LaunchHint {
  Mark Label;
  std::string Tooltip;
};

struct Results {
  std::vector<Issue> Issues;
  std::vector<Mark> Remarks;
  std::vector<KernelCard> Kernels;
  std::vector<LaunchHint> Hints;
  /// Why the analysis is incomplete; empty if it is not.
  std::string Problem;
  /// False if the source has a compile error, which hides its findings.
  bool Compiled = false;
  /// Only the issues that need no resource usage. The rest will follow.
  bool IsEarly = false;
  /// The real paths of the files that the source reads; sorted.
  std::vector<std::string> FilesRead;
  /// The text that the marks refer to, by file. The server fills it in.
  std::map<std::string, std::string> Texts;

  void forEachMark(llvm::function_ref<void(Mark &)> Visit);
  /// Moves the marks of \p File, whose text must be the splice's Before.
  void follow(const std::string &File, const Splice &Change);
  /// The same where only the new text is known.
  void rebase(const std::string &File, llvm::StringRef Text);
};

RURE_MEMBERS(Extent, Begin, End)
RURE_MEMBERS(Mark, File, Where, Text)
RURE_MEMBERS(QuickFix, Title, IsSafe, Edits)
RURE_MEMBERS(Issue, Message, Check, IsError, Notes, Fixes, CameLate)
RURE_MEMBERS(KernelCard, Identifier, Name, Lines, Locations)
RURE_MEMBERS(LaunchHint, Label, Tooltip)
RURE_MEMBERS(Results, Issues, Remarks, Kernels, Hints, Problem, Compiled,
             IsEarly, FilesRead, Texts)

} // namespace rure::editor

#endif // RURE_LIB_EDITOR_RESULTS_H
