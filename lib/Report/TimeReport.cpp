#include "rure/Report/TimeReport.h"

#include "rure/Support/Paths.h"
#include "rure/Support/Text.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;

namespace rure {

using Seconds = std::map<std::string, double>;

static std::vector<std::pair<double, StringRef>>
slowestFirst(const Seconds &All) {
  std::vector<std::pair<double, StringRef>> Sorted;
  for (const auto &[Name, Taken] : All)
    Sorted.emplace_back(Taken, Name);
  sort(Sorted, std::greater());
  return Sorted;
}

void writeTimeReport(ArrayRef<StepTime> Steps, raw_ostream &OS) {
  Seconds ByStep, ByFile;
  std::map<StringRef, Seconds> InFile;
  for (const auto &[File, Name, Taken] : Steps) {
    ByStep[Name] += Taken;
    ByFile[File] += Taken;
    InFile[File][Name] += Taken;
  }
  OS << "rure-tidy: seconds by step, summed over the jobs\n";
  for (auto [Taken, Name] : slowestFirst(ByStep))
    OS << formatv("{0,9:F2}  {1}\n", Taken, Name);
  OS << "rure-tidy: seconds by file\n";
  for (auto [Taken, File] : slowestFirst(ByFile)) {
    OS << formatv("{0,9:F2}  {1}\n", Taken, printable(displayPath(File)));
    for (auto [Part, Name] : slowestFirst(InFile[File]))
      OS << formatv("{0,13:F2}  {1}\n", Part, Name);
  }
}

} // namespace rure
