#include "Describe.h"

#include <cmath>

using namespace llvm;

namespace rure::editor {
namespace {

std::string percent(double Fraction) {
  return formatv("{0}", std::lround(Fraction * 100));
}

std::string usageText(Target Arch, const KernelPlan &Planned) {
  if (!Planned.Table)
    return Arch.name() + ": " + Planned.Note;
  const Resources &Uses = Planned.Kernel.Compiled.Uses;
  const OccupancyTable &Table = *Planned.Table;
  std::string Text =
      formatv("{0}: {1} registers, {2} bytes of shared memory", Arch.name(),
              Table.Usage.Registers, Uses.StaticSharedBytes);
  if (Uses.StackBytes)
    Text += formatv(", {0} bytes of local memory", Uses.StackBytes);
  return Text +
         formatv(" ({0}); up to {1} threads per block; occupancy up to {2}%",
                 Planned.Kernel.Compiler, largestBlock(Table.Usage),
                 percent(Table.Best.Result.Fraction))
             .str();
}

std::string contractText(Target Arch, const PlanInputLaunch &Launch) {
  std::string Valid = Launch.ValidFor.text();
  if (Valid.empty())
    return "";
  return formatv("{0}: the launch at {1}:{2} is valid for {3}", Arch.name(),
                 sys::path::filename(Launch.Where.File), Launch.Where.Line,
                 Valid);
}

/// One launch site, over its instantiations and callers.
class LaunchSite {
public:
  void add(Target Arch, const KernelPlan &Kernel, const PlannedLaunch &Each) {
    // The plan assumes a block size where the code leaves it open.
    if (!Each.Point || !Each.Launch.BlockSize) {
      HasUnknown = true;
      return;
    }
    const Occupancy &Result = Each.Point->Result;
    Fractions[Arch].insert(Result.Fraction);
    if (Result.LimitedBy.empty())
      return Lines.push_back(Arch.name() + ": " + Each.Launch.Failure->Message);
    bool KnowsShared = Each.Launch.DynamicSharedBytes.has_value();
    IsUpperBound |= !KnowsShared;
    Lines.push_back(formatv(
        "{0} on {1} with {2} threads{3}: {4}%, {5} blocks per multiprocessor, "
        "limited by {6}",
        Kernel.Kernel.DisplayName, Arch.name(), *Each.Launch.BlockSize,
        KnowsShared ? "" : ", before its dynamic shared memory",
        percent(Result.Fraction), Result.ActiveBlocks, limitersText(Result)));
  }

  bool isKnown() const { return !Fractions.empty(); }

  /// "occupancy 50%" or "occupancy sm_80 25-50%, sm_86 33%".
  std::string label() const {
    std::vector<std::string> Named;
    std::set<std::string> Distinct;
    for (const auto &[Arch, Values] : Fractions) {
      std::string Least = percent(*Values.begin());
      std::string Most = percent(*Values.rbegin());
      std::string Share = IsUpperBound    ? "at most " + Most + "%"
                          : Least == Most ? Most + "%"
                                          : Least + "-" + Most + "%";
      Distinct.insert(Share);
      Named.push_back(Arch.name() + " " + Share);
    }
    return "occupancy " +
           (Distinct.size() == 1 ? *Distinct.begin() : join(Named, ", ")) +
           (HasUnknown ? " where known" : "");
  }

  std::string tooltip() const {
    constexpr size_t MostLines = 12;
    std::string Text = join(ArrayRef(Lines).take_front(MostLines), "\n");
    if (Lines.size() > MostLines)
      Text += formatv("\nand {0} more", Lines.size() - MostLines);
    return Text;
  }

private:
  std::map<Target, std::set<double>> Fractions;
  std::vector<std::string> Lines;
  bool IsUpperBound = false, HasUnknown = false;
};

class Describer {
public:
  explicit Describer(const RunOptions &Options)
      : Source(Options.Files.front()), Texts(Options.Unsaved) {}

  Issue issue(const Finding &Found) {
    Issue Result{mark({Found.Where, Found.Message}),
                 Found.Check,
                 Found.Level == Severity::Error,
                 {},
                 {}};
    for (const Note &Each : Found.Notes)
      Result.Notes.push_back(mark(Each));
    for (const Fix &Offered : Found.Fixes) {
      Result.Fixes.push_back({Offered.Description.Message, Offered.Safe, {}});
      for (const Edit &Change : Offered.Edits)
        Result.Fixes.back().Edits.push_back(
            {Change.File, Extent{Change.Offset, Change.Offset + Change.Length},
             Change.Text});
    }
    return Result;
  }

  void addResourceUsage(const Plan &Planned, Results &Into) {
    std::map<std::pair<Location, std::string>, KernelCard> Cards;
    std::map<std::pair<Location, std::string>, std::set<Location>> Launches;
    std::map<Location, LaunchSite> Sites;
    for (const ArchPlan &Arch : Planned.Archs)
      for (const KernelPlan &Each : Arch.Kernels) {
        const PlanInputKernel &Kernel = Each.Kernel;
        if (!Kernel.Where || !Kernel.Identifier)
          continue;
        std::pair Key(*Kernel.Where, Kernel.DisplayName);
        KernelCard &Card = Cards[Key];
        Card.Identifier = *Kernel.Identifier;
        Card.Name = Kernel.DisplayName;
        Card.Lines.push_back(usageText(Arch.Arch, Each));
        for (const PlannedLaunch &Launch : Each.Launches) {
          Launches[Key].insert(Launch.Launch.Where);
          if (std::string Line = contractText(Arch.Arch, Launch.Launch);
              !Line.empty() && !is_contained(Card.Lines, Line))
            Card.Lines.push_back(std::move(Line));
          Sites[Launch.Launch.Where].add(Arch.Arch, Each, Launch);
        }
      }
    for (auto &[Key, Card] : Cards) {
      Card.Locations.push_back(mark({Key.first, ""}));
      for (const Location &Where : Launches[Key])
        Card.Locations.push_back(mark({Where, ""}));
      Into.Kernels.push_back(std::move(Card));
    }
    for (const auto &[Where, Site] : Sites)
      if (Site.isKnown())
        Into.Hints.push_back({mark({Where, Site.label()}), Site.tooltip()});
  }

  /// Covers the word at the location; without a line, the start of the file.
  Mark mark(const Note &What) {
    const Location &Where = What.Where;
    const std::string &File = Where.File.empty() ? Source : Where.File;
    if (Where.Line == 0)
      return {File, Extent(), What.Message};
    StringRef Text = textOf(File);
    size_t Begin = offsetOf(
        Text, lsp::Position(Where.Line - 1, std::max(Where.Column, 1U) - 1),
        Encoding::Utf8);
    size_t End = wordAround(Text, Begin).End;
    return {File,
            Extent{Begin, End == Begin ? lineAround(Text, Begin).End : End},
            What.Message};
  }

private:
  StringRef textOf(const std::string &File) {
    auto [Known, IsNew] = Texts.try_emplace(File);
    if (IsNew)
      if (auto Buffer = MemoryBuffer::getFile(File))
        Known->second = (*Buffer)->getBuffer();
    return Known->second;
  }

  std::string Source;
  std::map<std::string, std::string> Texts;
};

} // namespace

Results describe(RunResult Run, const RunOptions &Options) {
  Describer Words(Options);
  Results Found;
  for (const Finding &Each : Run.Findings)
    Found.Issues.push_back(Words.issue(Each));
  for (const Note &Each : Run.Remarks)
    Found.Remarks.push_back(Words.mark(Each));
  Words.addResourceUsage(cantFail(makePlan(std::move(Run.Plan), {})), Found);
  Found.Problem =
      join(map_range(Run.Problems, std::mem_fn(&Note::Message)), "; ");
  Found.Compiled = Run.Counts.FilesSkipped == 0;
  Found.FilesRead = std::move(Run.FilesRead);
  return Found;
}

} // namespace rure::editor
