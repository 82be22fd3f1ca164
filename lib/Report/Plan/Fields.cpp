#include "Fields.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace rure::fields {

json::Value text(StringRef Bytes) { return validUTF8(Bytes); }

json::Value textOrNull(StringRef Bytes) {
  return Bytes.empty() ? nullptr : text(Bytes);
}

void writeLocation(json::OStream &J, const std::optional<Location> &Where) {
  if (!Where)
    return J.attribute("place", nullptr);
  J.attributeObject("place", [&] {
    J.attribute("file", text(Where->File));
    J.attribute("line", Where->Line);
    J.attribute("column", Where->Column);
  });
}

void writeKernelNames(json::OStream &J, const PlanInputKernel &Kernel) {
  J.attribute("name", text(Kernel.Compiled.Symbol));
  J.attribute("identifier", textOrNull(Kernel.Identifier.value_or("")));
  J.attribute("displayName", text(Kernel.DisplayName));
  J.attribute("compiler", textOrNull(Kernel.Compiler));
  writeLocation(J, Kernel.Where);
}

void writeLaunchError(json::OStream &J, const PlanInputLaunch &Launch) {
  const std::optional<ProvedError> &Failure = Launch.Failure;
  if (!Failure)
    return J.attribute("error", nullptr);
  J.attributeObject("error", [&] {
    J.attribute("check", Failure->Check);
    J.attribute("message", text(Failure->Message));
    J.attribute("starts", Failure->Starts);
  });
}

void writeOccupancy(json::OStream &J, const Occupancy &Result) {
  // The library would print 0.6667 with seventeen digits.
  J.attributeBegin("occupancy");
  J.rawValue([&](raw_ostream &OS) {
    OS << format("%g", std::round(Result.Fraction * 10000) / 10000);
  });
  J.attributeEnd();
  J.attributeArray("limitedBy", [&] {
    for (Limiter Limit : Result.LimitedBy)
      J.value(StringRef(limiterName(Limit)));
  });
}

void writePoint(json::OStream &J, unsigned BlockSize, const Occupancy &Result) {
  J.attribute("blockSize", BlockSize);
  J.attribute("activeBlocksPerSM", Result.ActiveBlocks);
  J.attribute("activeWarpsPerSM", Result.ActiveWarps);
  writeOccupancy(J, Result);
}

StringRef provenanceName(Provenance Source) {
  return Source == Provenance::DeviceChecked ? "device-checked"
                                             : "documentation";
}

std::string locationText(const Location &Where) {
  std::string File = printable(displayPath(Where.File));
  return Where.Line ? formatv("{0}:{1}:{2}", File, Where.Line, Where.Column)
                    : File;
}

std::string kernelTitle(const PlanInputKernel &Kernel) {
  std::string Name = printable(Kernel.DisplayName);
  return Kernel.Where ? Name + " (" + locationText(*Kernel.Where) + ")" : Name;
}

std::string inputsText(const LaunchCosts &Costs) {
  std::string Text;
  for (const auto &[Name, Value] : Costs.With)
    Text +=
        formatv("{0} {1} = {2}", Text.empty() ? ", with" : ",", Name, Value);
  return Text;
}

std::string percent(const Occupancy &Result) {
  return formatv("{0:P1}", std::round(Result.Fraction * 1000) / 1000);
}

} // namespace rure::fields
