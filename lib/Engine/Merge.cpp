#include "Merge.h"

#include "Identity.h"

using namespace llvm;

namespace rure {
namespace {

constexpr size_t MostVariants = 12;
constexpr size_t MostOtherHeadlines = 3;
constexpr size_t MostRouteNotes = 12;

/// Drafts that say the very same, on several devices.
struct Variant {
  const Draft *First;
  std::set<Target> Devices;

  bool sharesHeadline(const Draft &Other) const {
    return First->Level == Other.Level && First->Says == Other.Says;
  }
};

using CauseKey = std::tuple<Location, StringRef, StringRef, Location>;

CauseKey causeOf(const Draft &Found) {
  return {Found.Where, Found.Check, Found.Cause, Found.Launched};
}

bool leads(const Draft *A, const Draft *B) {
  return std::pair(A->Level != Severity::Error, A->Device) <
         std::pair(B->Level != Severity::Error, B->Device);
}

struct Cause {
  std::vector<const Draft *> Drafts;
  std::set<std::string> Inputs;
  bool AsError = false;
};

std::vector<Variant> variantsOf(ArrayRef<const Draft *> Drafts) {
  std::vector<Variant> Variants;
  std::map<std::tuple<Severity, Claim, StringRef>, size_t> Known;
  for (const Draft *Found : Drafts) {
    auto [Slot, IsNew] = Known.try_emplace(
        {Found->Level, Found->Says, Found->Detail}, Variants.size());
    if (IsNew)
      Variants.push_back({Found, {}});
    Variants[Slot->second].Devices.insert(Found->Device);
  }
  return Variants;
}

void addNew(std::vector<Note> &Notes, ArrayRef<Note> More) {
  for (const Note &Each : More)
    if (!is_contained(Notes, Each))
      Notes.push_back(Each);
}

/// The first variant gives the message. Returns the notes for the others.
std::vector<Note> describe(ArrayRef<Variant> Variants, Finding &Result) {
  const Variant &Main = Variants.front();
  std::set<Target> Devices = Main.Devices;
  std::vector<Note> Same, Others;
  std::set<Claim> Unshown;
  for (const Variant &Each : Variants.drop_front()) {
    std::string Rest =
        formatv("on {0}: {1}", namesOf(Each.Devices), Each.First->Detail);
    if (Main.sharesHeadline(*Each.First)) {
      Devices.insert(Each.Devices.begin(), Each.Devices.end());
      if (Same.size() < MostVariants)
        Same.push_back({Result.Where, Rest});
    } else if (Others.size() < MostOtherHeadlines) {
      Others.push_back({Result.Where, Each.First->Headline + " " + Rest});
    } else {
      Unshown.insert(Each.First->Says);
    }
  }
  Result.Message = formatv(
      "{0} on {1}: {2}{3}", Main.First->Headline, namesOf(Devices),
      Devices == Main.Devices ? "" : "on " + namesOf(Main.Devices) + ", ",
      Main.First->Detail);
  append_range(Same, Others);
  if (!Unshown.empty())
    Same.push_back(
        {Result.Where, formatv("and {0} more like it", Unshown.size())});
  return Same;
}

std::string imageSymbol(const Draft &Found) {
  const KernelRef &Kernel = *Found.Kernel;
  const Build *Built = Kernel.In->buildFor(Found.Device);
  const CompiledKernel *Compiled =
      Built ? Built->Measured.find(Kernel->Symbol) : nullptr;
  return Compiled ? Compiled->Symbol : Kernel->Symbol;
}

/// In the order to take them, up to the first that is safe. One without edits
/// is only a note.
std::vector<Fix> fixesFor(const Draft &Found, const VerifiedFixes &Fixes) {
  std::vector<Fix> All;
  if (Found.Resize && Found.Resize->Edits.empty())
    All.push_back({Found.Resize->Description, false, {}});
  for (const std::optional<Remedy> *Each : {&Found.Resize, &Found.Proposal}) {
    auto Verified = *Each ? Fixes.find(remedyKey(Found, **Each)) : Fixes.end();
    if (Verified == Fixes.end())
      continue;
    // Bounds that cost nothing are a smaller change than another block.
    bool Leads = (*Each)->Aim && (*Each)->Aim->Wanted == Goal::Kind::Fits &&
                 !Verified->second.AddsSpills;
    All.insert(Leads ? All.begin() : All.end(), Verified->second);
  }
  auto Safe = find_if(
      All, [](const Fix &Each) { return Each.Safe && !Each.Edits.empty(); });
  if (Safe != All.end())
    All.erase(std::next(Safe), All.end());
  return All;
}

Finding merge(Cause Shared, const VerifiedFixes &Fixes, SourceFiles &Files) {
  copy(std::multiset<const Draft *, decltype(&leads)>(
           Shared.Drafts.begin(), Shared.Drafts.end(), leads),
       Shared.Drafts.begin());
  const Draft &Main = *Shared.Drafts.front();
  Finding Result;
  Result.Check = Main.Check;
  Result.Level = Shared.AsError ? Severity::Error : Main.Level;
  Result.Where = Main.Where;
  Result.Identity = identityOf(Shared.Drafts, Files);
  append_range(Result.Identity.Inputs, Shared.Inputs);
  std::vector<Note> Variants = describe(variantsOf(Shared.Drafts), Result);

  std::set<Target> Archs;
  std::set<std::string> Kernels;
  for (const Draft *Found : Shared.Drafts) {
    if (Found->Level != Main.Level)
      continue;
    Archs.insert(Found->Device);
    if (Found->Kernel)
      Kernels.insert(imageSymbol(*Found));
    if (Result.Notes.size() < MostRouteNotes)
      addNew(Result.Notes, Found->Route);
    if (none_of(Result.Fixes,
                [](const Fix &Each) { return !Each.Edits.empty(); }))
      if (std::vector<Fix> Own = fixesFor(*Found, Fixes); !Own.empty())
        Result.Fixes = std::move(Own);
  }
  Result.Archs.assign(Archs.begin(), Archs.end());
  Result.Kernels.assign(Kernels.begin(), Kernels.end());
  addNew(Result.Notes, Variants);
  for (const Fix &Offered : Result.Fixes)
    Result.Notes.push_back(Offered.Description);
  erase_if(Result.Fixes, [](const Fix &Each) { return Each.Edits.empty(); });
  addNew(Result.Notes, Main.Notes);
  return Result;
}

} // namespace

std::vector<const Draft *> leadingDrafts(InputGroup Group) {
  std::map<CauseKey, const Draft *> Leading;
  for (const Input &File : make_pointee_range(Group))
    for (const Draft &Found : File.Checked.Drafts)
      if (const Draft *&Best = Leading[causeOf(Found)];
          !Best || leads(&Found, Best))
        Best = &Found;
  auto Drafts = make_second_range(Leading);
  return {Drafts.begin(), Drafts.end()};
}

std::vector<Finding> mergeDrafts(InputGroup Group, const VerifiedFixes &Fixes) {
  std::map<CauseKey, Cause> Causes;
  for (const Input &File : make_pointee_range(Group))
    for (const Draft &Found : File.Checked.Drafts) {
      if (Found.Proposal && Found.Proposal->Required &&
          !Fixes.contains(remedyKey(Found, *Found.Proposal)))
        continue;
      Cause &Shared = Causes[causeOf(Found)];
      Shared.Drafts.push_back(&Found);
      Shared.Inputs.insert(File.Facts.File);
      Shared.AsError |= File.Config.AsErrors.contains(Found.Check);
    }

  SourceFiles Files;
  std::vector<Finding> Findings;
  for (Cause &Shared : make_second_range(Causes))
    Findings.push_back(merge(std::move(Shared), Fixes, Files));
  return Findings;
}

} // namespace rure
