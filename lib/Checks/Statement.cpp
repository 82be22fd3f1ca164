#include "Statement.h"

namespace rure {

using Kind = ClaimArgument::Kind;

ClaimArgument argumentOf(uint64_t Number) { return {Kind::Exactly, Number}; }

ClaimArgument argumentOf(const std::string &Name) {
  return {Kind::Name, 0, Name};
}

ClaimArgument argumentOf(const Excess &Amount) {
  return {Amount.IsExact                    ? Kind::Exactly
          : Amount.How == Certainty::Always ? Kind::AtLeast
                                            : Kind::AtMost,
          Amount.Value};
}

ClaimArgument argumentOf(const KernelOnArch &Kernel) {
  return {Kind::Kernel, 0, Kernel.Source->Name};
}

ClaimArgument argumentOf(const std::optional<KernelOnArch> &Kernel) {
  return Kernel ? argumentOf(*Kernel) : ClaimArgument{Kind::Kernel};
}

std::string textOf(const KernelOnArch &Kernel) {
  return "'" + Kernel.Source->shownName() + "'";
}

std::string textOf(const std::optional<KernelOnArch> &Kernel) {
  return Kernel ? textOf(*Kernel) : textOf(argumentOf(Kernel));
}

std::string textOf(const ClaimArgument &Argument) {
  std::string Number = std::to_string(Argument.Number);
  switch (Argument.What) {
  case Kind::Kernel:
    return Argument.Text.empty() ? "the kernel" : "'" + Argument.Text + "'";
  case Kind::Name:
    return Argument.Text;
  case Kind::Exactly:
    return Number;
  case Kind::AtLeast:
    return "at least " + Number;
  case Kind::AtMost:
    return "up to " + Number;
  }
  llvm_unreachable("not a kind of argument");
}

} // namespace rure
