#include "Compare.h"

using namespace llvm;

namespace rure {
namespace {

auto subjectOf(const FindingRecord &Found) {
  return std::tuple(Found.Check, Found.Kernel, Found.Cause);
}

using Pool = std::multimap<decltype(subjectOf({})), FindingRecord>;

/// A header's finding is listed under each file that gave it, and counts once.
Pool poolOf(const Baseline &Accepted) {
  Pool All;
  std::map<FindingRecord, size_t> Taken;
  for (const FileRecord &File : make_second_range(Accepted.Files)) {
    std::map<FindingRecord, size_t> Here;
    for (const FindingRecord &Each : File.Findings)
      if (++Here[Each] > Taken[Each]) {
        ++Taken[Each];
        All.emplace(subjectOf(Each), Each);
      }
  }
  return All;
}

/// It is no graver, on no other device, and names no other failing launch.
bool covers(const FindingRecord &Was, const FindingRecord &Is) {
  return std::ranges::includes(Was.Archs, Is.Archs) &&
         (!Is.IsProof ||
          (Was.IsProof && std::ranges::includes(Was.Headlines, Is.Headlines)));
}

bool hasSameCode(const FindingRecord &Was, const FindingRecord &Is) {
  return Was.Code == Is.Code;
}

bool saysTheSame(const FindingRecord &Was, const FindingRecord &Is) {
  return std::ranges::includes(Was.Headlines, Is.Headlines);
}

bool isUnchanged(const FindingRecord &Was, const FindingRecord &Is) {
  return hasSameCode(Was, Is) && saysTheSame(Was, Is);
}

std::string findingsText(size_t Count) {
  return formatv("{0} finding{1}", Count, Count == 1 ? "" : "s");
}

} // namespace

std::vector<std::string> dropKnownFindings(std::vector<Finding> &Findings,
                                           const Scope &Within) {
  Pool Unused = poolOf(Within.Accepted);
  auto Take = [&](const Finding &Found,
                  auto Fits) -> std::optional<FindingRecord> {
    FindingRecord Is = Within.recordOf(Found);
    for (auto [At, End] = Unused.equal_range(subjectOf(Is)); At != End; ++At)
      if (const FindingRecord &Was = At->second;
          Fits(Was, Is) && (Was.File == Is.File || Within.isGone(Was.File)))
        return Unused.extract(At).mapped();
    return std::nullopt;
  };

  // The closest matches choose first, so that the one left over is the new one.
  size_t Known = 0;
  for (auto *IsAlike : {isUnchanged, hasSameCode, saysTheSame})
    Known += std::erase_if(Findings, [&](const Finding &Found) {
      return Take(Found,
                  [&](const FindingRecord &Was, const FindingRecord &Is) {
                    return IsAlike(Was, Is) && covers(Was, Is);
                  })
          .has_value();
    });
  for (Finding &Found : Findings)
    if (std::optional<FindingRecord> Was = Take(Found, hasSameCode))
      Found.Notes.push_back(
          {Found.Where,
           formatv("the baseline has only this {0}, on {1}: {2}",
                   Was->IsProof ? "error" : "warning", join(Was->Archs, ", "),
                   join(Was->Headlines, "; "))});

  std::vector<std::string> Remarks;
  if (Known)
    Remarks.push_back("the baseline hides " + findingsText(Known));
  if (!Unused.empty() && !Within.leavesAnyOut())
    Remarks.push_back("this run did not see " + findingsText(Unused.size()) +
                      " of the baseline; --write-baseline forgets those");
  return Remarks;
}

} // namespace rure
