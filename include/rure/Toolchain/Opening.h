// The includes that a file opens with, which can be compiled ahead of it.

#ifndef RURE_TOOLCHAIN_OPENING_H
#define RURE_TOOLCHAIN_OPENING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace rure {

/// One #include, with the simple lines since the one before. It means the same
/// in every file that has the same steps before it.
struct OpeningStep {
  std::string LinesBefore;
  /// With its quotes or angle brackets.
  std::string Header;
  /// The offset after the header's name; 0 if another file names it.
  unsigned End = 0;
};

struct Opening {
  std::vector<OpeningStep> Steps;
  /// After the last #include that no code precedes. Conditions may take it past
  /// the steps.
  unsigned End = 0;
  /// Steps that another file names hold only if none of these is defined yet.
  std::vector<std::string> Guards;
  /// Large library headers that it includes somewhere, at any depth, in an
  /// order that is the same for all files. They may be tried ahead of the
  /// steps.
  std::vector<OpeningStep> Libraries;
};

/// From the text alone, so with no libraries.
Opening readOpening(llvm::StringRef Text);

/// The headers that the prelude has included, so that they make no step.
llvm::ArrayRef<llvm::StringRef> headersOfPrelude();

/// For each file, after how many of its steps it parts from some other file.
/// Those are the places where a precompiled header is worth making.
std::vector<std::vector<unsigned>>
sharedOpenings(llvm::ArrayRef<llvm::ArrayRef<OpeningStep>> Files);

} // namespace rure

#endif // RURE_TOOLCHAIN_OPENING_H
