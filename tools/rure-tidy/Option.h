// One command-line option, and the groups that --help sorts them into.

#ifndef RURE_TOOLS_RURE_TIDY_OPTION_H
#define RURE_TOOLS_RURE_TIDY_OPTION_H

#include "llvm/Support/CommandLine.h"

#include <optional>

namespace rure::options {

inline llvm::cl::OptionCategory Inputs("Inputs"), Checks("Checks"),
    Output("Output and fixes"), Gate("CI gate"), Planning("Launch plan"),
    Limits("Limits");

/// Our options are the top level's, beside those that libLLVM brings.
template <typename T> struct Option : llvm::cl::opt<T> {
  template <typename... More>
  Option(llvm::StringRef Name, llvm::cl::OptionCategory &Group,
         llvm::StringRef Value, llvm::StringRef Help, const More &...Modifiers)
      : llvm::cl::opt<T>(Name, llvm::cl::cat(Group),
                         llvm::cl::value_desc(Value), llvm::cl::desc(Help),
                         Modifiers...) {}

  std::optional<T> given() const {
    return this->getNumOccurrences() ? std::optional<T>(this->getValue())
                                     : std::nullopt;
  }
};

} // namespace rure::options

#endif // RURE_TOOLS_RURE_TIDY_OPTION_H
