// What is known of functions and inputs beyond what their code shows. The
// models of libraries and the user's own have one syntax: see docs/models.md.

#ifndef RURE_PROGRAM_MODELS_H
#define RURE_PROGRAM_MODELS_H

#include "rure/Program/Inputs.h"

#include "llvm/Support/Error.h"

namespace rure {

struct FunctionModel {
  /// docs/models.md says what each means.
  enum class Role {
    Library,
    Follow,
    Trusted,
    Opaque,
    Dispatches,
    Fails,
    FailsAt,
    Checks,
    Prechecks,
    Like,
    Extent,
    Count,
    Property,
    Shape,
    SameShape,
    Copies,
    Resizes,
    Container,
    Fits32Bits,
    ChoosesBlock,
    WarpSize,
  };

  Role What = Role::Follow;
  /// Qualified, without template arguments. It may end in '*'.
  std::string Name;
  /// For Like, the function that stands in. For Property, another that it
  /// equals, or empty. For FailsAt, a number.
  std::string Other = "";
};

struct StatedRange {
  std::string Name;
  Interval Values;
};

/// What the configuration says about a project.
struct ProjectModel {
  std::vector<FunctionModel> Functions;
  std::vector<StatedRange> Ranges;
};

/// Entries end at a ';' or a line break, and a '#' starts a comment.
llvm::Expected<std::vector<FunctionModel>> parseModels(llvm::StringRef Text);
llvm::Expected<std::vector<StatedRange>> parseRanges(llvm::StringRef Text);

} // namespace rure

#endif // RURE_PROGRAM_MODELS_H
