// A kernel as the source declares it.

#ifndef RURE_PROGRAM_KERNEL_H
#define RURE_PROGRAM_KERNEL_H

#include "rure/Program/Location.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rure {

/// Text that is written in a file, outside every macro, so a fix may change it.
struct Span {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;

  Edit replacedBy(std::string Text) const {
    return {File, Offset, Length, std::move(Text)};
  }
  auto operator<=>(const Span &) const = default;
};

/// A size, as it is written outside any macro's body.
struct SizeText {
  Span Whole;
  /// A factor can follow it without parentheses.
  bool IsOperand = false;
  /// For an allocation, what "sizeof" gives the bytes of an element for.
  std::string Element;
};

struct KernelDeclaration {
  /// Of the name.
  Location Where;
  /// The empty span before the name, where an attribute can go.
  std::optional<Span> BeforeName;
  /// Whether this declaration spells __launch_bounds__.
  bool HasBounds = false;
  /// Its first two arguments, where they are plain numbers.
  std::optional<Span> MaxThreadsText;
  std::optional<Span> MinBlocksText;
};

/// A struct that the kernel takes by value and never changes.
struct ReadOnlyParameter {
  std::string Name;
  Location Where;
  uint64_t Bytes = 0;
  /// What makes it __grid_constant__; empty if some declaration is in a macro.
  std::vector<Edit> Annotation;
};

enum class ValueType { Signed, Unsigned, Real, Pointer, Other };

struct KernelParameter {
  std::string Name;
  ValueType Type = ValueType::Other;
  uint64_t Bytes = 0;
};

/// Some bytes of what a call passes.
struct ArgumentSlot {
  /// Of a kernel's parameter, or of an argument in the host's IR.
  unsigned Position = 0;
  unsigned Offset = 0;

  auto operator<=>(const ArgumentSlot &) const = default;
};

/// One instantiation. All those of a template have the same Where.
struct Kernel {
  /// As clang mangles it for the device.
  std::string Symbol;
  /// Qualified, with its template arguments.
  std::string Name;
  /// For messages: a long name keeps only what tells its instantiations apart.
  /// Empty where that is all of it.
  std::string ShortName;
  std::string Identifier;
  /// The definition, or else the first declaration.
  Location Where;
  std::vector<KernelDeclaration> Declarations;
  std::vector<ReadOnlyParameter> ReadOnlyParameters;
  std::vector<KernelParameter> Parameters;
  /// What each argument of its stub in the host's IR is a part of. Nothing for
  /// one that only points to a parameter.
  std::vector<std::optional<ArgumentSlot>> HostArguments;

  bool IsDefined = false;
  /// No other file can name it.
  bool IsInternal = false;
  /// It is not the program's concern: one that CUB or Thrust launches, or one
  /// in a system header that nothing uses.
  bool IsSystem = false;
  /// It is in a system header or a modelled library, so its findings belong at
  /// the user's call.
  bool InLibrary = false;
  /// The most threads of its launch bounds, where no #if bears on them.
  std::optional<unsigned> FixedBound;
  /// Its address goes where the scan could not follow.
  bool AddressEscapes = false;

  const std::string &shownName() const {
    return ShortName.empty() ? Name : ShortName;
  }
};

/// Fills in Kernel::ShortName.
void shortenNames(std::vector<Kernel> &Kernels);

} // namespace rure

#endif // RURE_PROGRAM_KERNEL_H
