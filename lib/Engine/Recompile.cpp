#include "Recompile.h"

#include "Checking.h"
#include "Link.h"

using namespace llvm;

namespace rure {
namespace {

struct EditedCopies {
  ScratchDir Directory;
  std::vector<Overlay> Overlays;
};

std::optional<EditedCopies> writeCopies(const std::set<Edit> &Edits,
                                        const FileTexts &Originals) {
  std::optional<FileTexts> Edited =
      expectedToOptional(applyEdits(Edits, Originals));
  std::optional<ScratchDir> Directory =
      expectedToOptional(ScratchDir::create());
  if (!Edited || !Directory)
    return std::nullopt;
  std::vector<Overlay> Overlays;
  for (const auto &[File, Text] : *Edited) {
    std::optional<std::string> Copy =
        expectedToOptional(Directory->write(Twine(Overlays.size()), Text));
    if (!Copy)
      return std::nullopt;
    Overlays.push_back({File, *Copy});
  }
  return EditedCopies{std::move(*Directory), std::move(Overlays)};
}

} // namespace

std::optional<std::vector<Build>>
Recompiler::device(const Input &File, Target Virtual,
                   const std::set<Edit> &Edits) const {
  std::optional<EditedCopies> Copies = writeCopies(Edits, Originals);
  if (!Copies)
    return std::nullopt;
  const Source &From = *File.From;
  std::optional<DeviceCode> Code =
      expectedToOptional(SourceQueries(From, Options.Clang, Copies->Overlays)
                             .run(imagesOf(From, Virtual, Options)));
  if (!Code || !Code->LeftOut.empty() ||
      errorToBool(linkInPlaceOf(File, Code->Builds, Group, Options)))
    return std::nullopt;
  for (Build &Built : Code->Builds)
    matchSymbols(File.Facts.Host, Built.Measured);
  return std::move(Code->Builds);
}

static std::optional<HostFacts> scanHost(const Input &File,
                                         const SourceQueries &Queries) {
  return expectedToOptional(
      Queries.run(HostFactsQuery{File.From->Followed, File.Config.Model}));
}

bool Recompiler::hostCompiles(const Input &File,
                              const std::set<Edit> &Edits) const {
  std::optional<EditedCopies> Copies = writeCopies(Edits, Originals);
  if (!Copies)
    return false;
  std::optional<HostFacts> Host = scanHost(
      File, SourceQueries(*File.From, Options.Clang, Copies->Overlays));
  return Host && Host->Error.empty() == File.Facts.Host.Error.empty();
}

unsigned Recompiler::Analysis::count(StringRef Check) const {
  unsigned Sum = 0;
  for (const auto &[Key, Count] : Counts)
    Sum += Key.first == Check ? Count : 0;
  return Sum;
}

std::optional<Recompiler::Analysis>
Recompiler::analyse(const Input &File, const Question &Asked,
                    const std::set<Edit> &Edits, bool WithBodies) const {
  std::optional<EditedCopies> Copies = writeCopies(Edits, Originals);
  if (!Copies)
    return std::nullopt;
  SourceQueries Queries(*File.From, Options.Clang, Copies->Overlays);
  std::optional<HostFacts> Host = scanHost(File, Queries);
  if (!Host || !Host->Error.empty())
    return std::nullopt;

  // An invariant names its launches by their numbers.
  if (!Asked.Observes.empty() &&
      !std::ranges::equal(
          Host->Sites, File.Facts.Host.Sites,
          [&](const LaunchSite &Now, const LaunchSite &Was) {
            return Now.Where.Line ==
                   locationAfter(Was.Where, Edits, Originals).Line;
          }))
    return std::nullopt;
  Unit Edited = File.Facts;
  Edited.Host = std::move(*Host);
  std::map<Target, std::shared_ptr<const DeviceFacts>> Bodies;
  for (Build &Built : Edited.Builds) {
    if (!WithBodies)
      break;
    auto [Read, IsNew] = Bodies.try_emplace(Built.Virtual);
    if (IsNew) {
      std::optional<BodiesQuery::Result> Code =
          expectedToOptional(Queries.run(BodiesQuery{Built.Virtual}));
      if (!Code || !Code->LeftOut.empty())
        return std::nullopt;
      Read->second = Code->Bodies;
    }
    Built.Bodies = Read->second;
  }
  std::vector<const Unit *> Units = Program.units();
  *find(Units, &File.Facts) = &Edited;
  CheckOptions Only = File.Config.Checks;
  Only.Enabled.clear();
  for (StringRef Check : Asked.Checks)
    Only.Enabled.emplace(Check);
  Only.Observes = Asked.Observes;
  WholeProgram Joined(Units, Program.isComplete());
  StepClock::Scope Timed(Options.Clock.get(), Edited.File, "checks, for fixes");
  UnitResult Checked =
      CachedChecks(Joined, *File.From->Cache).check(Edited, Only);
  if (!Checked.Error.empty())
    return std::nullopt;
  Analysis Result{{}, std::move(Checked.Observed)};
  for (const Draft &Found : Checked.Drafts)
    ++Result.Counts[{Found.Check, Found.Where}];
  return Result;
}

} // namespace rure
