#include "rure/Program/Contract.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace rure {

static std::string textOf(const InputBound &Bound) {
  if (!Bound.Most)
    return formatv("{0} >= {1}", Bound.Name, Bound.Least);
  std::string Why = Bound.Limit;
  for (const auto &[Name, Value] : Bound.With)
    Why += formatv(", with {0} = {1}", Name, Value);
  return formatv("{0}{1} <= {2} ({3})",
                 Bound.Least ? utostr(Bound.Least) + " <= " : "", Bound.Name,
                 *Bound.Most, Why);
}

std::string Contract::text() const {
  if (NeverHolds)
    return "no input";
  if (Bounds.empty())
    return "";
  return join(map_range(Bounds, textOf), " and ") +
         (IsComplete ? "" : ", as far as its sizes were followed");
}

} // namespace rure
