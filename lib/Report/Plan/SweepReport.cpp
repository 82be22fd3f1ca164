#include "rure/Report/SweepReport.h"

#include "Fields.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rure::fields;

namespace rure {
namespace {

constexpr int FormatVersion = 1;

StringRef verdictName(SweptKernel::Verdict What) {
  return std::array{"launches", "spills", "fails", "absent",
                    "unknown"}[static_cast<size_t>(What)];
}

std::string verdictText(const Sweep &Swept, const SweptKernel &Result) {
  std::string Text = verdictName(Result.What).str();
  if (!Result.Why.empty())
    Text += ": " + Result.Why;
  if (Result.BeatenBy)
    Text += "; beaten by " + settingText(Swept.Settings[*Result.BeatenBy]);
  if (Result.SameAs)
    Text += "; the same as " + settingText(Swept.Settings[*Result.SameAs]);
  return printable(Text);
}

void writeTable(raw_ostream &OS, const Sweep &Swept, const SweepTable &Table) {
  constexpr const char *Row =
      "  {0,1} {1}{2,11}{3,8}{4,8}{5,9}{6,11}{7,12}{8,12}  {9}\n";
  std::vector<std::string> Names;
  size_t Width = StringRef("setting").size();
  for (const BuildSetting &Each : Swept.Settings)
    Width = std::max(Width,
                     Names.emplace_back(printable(settingText(Each))).size());
  auto Padded = [&](std::string Name) {
    return Name.append(Width - Name.size(), ' ');
  };
  const auto Measured = find_if(Table.Results, [](const SweptKernel &Each) {
    return !Each.Compiler.empty();
  });
  OS << '\n' << printable(Table.Kernel);
  if (Table.Where)
    OS << " (" << locationText(*Table.Where) << ')';
  if (Measured != Table.Results.end())
    OS << ", " << printable(Measured->Compiler);
  OS << '\n'
     << formatv(Row, "", Padded("setting"), "registers", "spills", "shared",
                "threads", "occupancy", "wavefronts", "sectors", "result");
  for (auto [Name, Each] : zip_equal(Names, Table.Results)) {
    auto If = [](bool IsKnown, uint64_t Number) {
      return IsKnown ? utostr(Number) : "-";
    };
    bool IsMeasured = Each.Registers.has_value();
    SweptWork Work = Each.Work.value_or(SweptWork());
    OS << formatv(
        Row, Each.runs() && !Each.BeatenBy && !Each.SameAs ? "*" : "",
        Padded(Name), If(IsMeasured, Each.Registers.value_or(0)),
        If(IsMeasured, Each.SpillBytes), If(IsMeasured, Each.SharedBytes),
        If(Each.BlockSize.has_value(), Each.BlockSize.value_or(0)),
        Each.runs() ? percent(Each.Reached) : "-",
        If(Each.Work.has_value(), Work.Wavefronts),
        If(Each.Work.has_value(), Work.Sectors), verdictText(Swept, Each));
  }
}

void writeSetting(json::OStream &J, const BuildSetting &Setting) {
  J.attributeObject("defines", [&] {
    for (const auto &[Name, Value] : Setting.Macros)
      J.attribute(Name, text(Value));
  });
  J.attribute("maxRegisters",
              Setting.RegisterCap == 0U ? std::nullopt : Setting.RegisterCap);
}

void writeResult(json::OStream &J, const SweptKernel &Result) {
  J.attribute("verdict", verdictName(Result.What));
  J.attribute("reason", textOrNull(Result.Why));
  J.attribute("beatenBy", Result.BeatenBy);
  J.attribute("sameAs", Result.SameAs);
  if (!Result.Registers)
    return;
  J.attribute("compiler", textOrNull(Result.Compiler));
  J.attribute("registers", Result.Registers);
  J.attribute("spillStoreBytes", Result.SpillBytes);
  J.attribute("sharedBytes", Result.SharedBytes);
  J.attribute("blockSize", Result.BlockSize);
  writeOccupancy(J, Result.Reached);
  if (Result.Work)
    J.attributeObject("work", [&] {
      J.attribute("instructions", Result.Work->Instructions);
      J.attribute("wavefronts", Result.Work->Wavefronts);
      J.attribute("sectors", Result.Work->Sectors);
    });
}

void writeTable(json::OStream &J, const SweepTable &Table) {
  J.attribute("arch", Table.Arch.name());
  J.attribute("displayName", text(Table.Kernel));
  writeLocation(J, Table.Where);
  J.attributeArray("results", [&] {
    for (const SweptKernel &Each : Table.Results)
      J.object([&] { writeResult(J, Each); });
  });
}

} // namespace

void writeSweepText(const Sweep &Swept, raw_ostream &OS) {
  std::optional<Target> Arch;
  for (const SweepTable &Table : Swept.Tables) {
    if (std::optional<Target> Before = std::exchange(Arch, Table.Arch);
        Before != Arch)
      OS << (Before ? "\n== " : "== ") << Table.Arch.name() << '\n';
    writeTable(OS, Swept, Table);
  }
  OS << "\n* marks the settings that are worth timing. One is beaten by "
        "another "
        "that is better in\nspills, occupancy or work, and worse in none of "
        "them.\n";
  for (const std::string &Sentence : Swept.Notes)
    OS << Sentence << '\n';
}

void writeSweepJson(const Sweep &Swept, raw_ostream &OS) {
  json::OStream J(OS, 2);
  J.object([&] {
    J.attribute("version", FormatVersion);
    J.attributeArray("settings", [&] {
      for (const BuildSetting &Each : Swept.Settings)
        J.object([&] { writeSetting(J, Each); });
    });
    J.attributeArray("kernels", [&] {
      for (const SweepTable &Each : Swept.Tables)
        J.object([&] { writeTable(J, Each); });
    });
    J.attribute("notes", Swept.Notes);
  });
  OS << '\n';
}

} // namespace rure
