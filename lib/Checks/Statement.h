// Makes a claim and its English from one list of arguments.

#ifndef RURE_LIB_CHECKS_STATEMENT_H
#define RURE_LIB_CHECKS_STATEMENT_H

#include "rure/Analysis/LaunchOnArch.h"
#include "rure/Checks/Claim.h"

#include "llvm/Support/FormatVariadic.h"

namespace rure {

struct Statement {
  Claim What;
  std::string Text;
};

ClaimArgument argumentOf(uint64_t Number);
ClaimArgument argumentOf(const std::string &Name);
ClaimArgument argumentOf(const Excess &Amount);
ClaimArgument argumentOf(const KernelOnArch &Kernel);
ClaimArgument argumentOf(const std::optional<KernelOnArch> &Kernel);
inline ClaimArgument argumentOf(ClaimArgument Made) { return Made; }

/// "'saxpy'", "the kernel", "up to 2048".
std::string textOf(const ClaimArgument &Argument);
std::string textOf(const auto &Value) { return textOf(argumentOf(Value)); }
/// A claim holds a kernel's whole name, and its text the short one.
std::string textOf(const KernelOnArch &Kernel);
std::string textOf(const std::optional<KernelOnArch> &Kernel);

/// state("threads", "with {0} threads", Over)
Statement state(llvm::StringRef Id, const char *Format, const auto &...Values) {
  return {{Id.str(), {argumentOf(Values)...}},
          llvm::formatv(Format, textOf(Values)...)};
}

inline std::string axisName(unsigned Axis) { return {"xyz"[Axis]}; }

} // namespace rure

#endif // RURE_LIB_CHECKS_STATEMENT_H
