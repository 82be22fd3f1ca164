#include "rure/Program/WholeProgram.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace rure {

static bool isClosed(llvm::ArrayRef<const Unit *> Units) {
  llvm::StringSet<> Defined;
  for (const Unit *Each : Units)
    Defined.insert_range(Each->Host.Defines);
  return Defined.contains("main") && all_of(Units, [&](const Unit *Each) {
           return Each->Host.Error.empty() &&
                  llvm::all_of(Each->Host.Needs, [&](const std::string &Name) {
                    return Defined.contains(Name);
                  });
         });
}

WholeProgram::WholeProgram(std::vector<const Unit *> Joined, bool IsComplete)
    : Units(std::move(Joined)), IsComplete(IsComplete),
      IsClosed(isClosed(Units)) {
  for (const Unit *Each : Units)
    addUnit(*Each);
  makeGroups();
}

WholeProgram::Key WholeProgram::keyOf(KernelRef Named) {
  return {Named->Symbol, Named->IsInternal ? Named.In : nullptr};
}

void WholeProgram::addUnit(const Unit &Added) {
  for (unsigned Index = 0; Index != Added.Host.Kernels.size(); ++Index) {
    KernelRef View{&Added, Index};
    Uses &Known = All[keyOf(View)];
    Known.Views.push_back(View);
    Known.Escapes |= View->AddressEscapes;
    if (View->IsDefined)
      Definitions[View->Where].push_back(View);
  }
  for (const Entry &Within : Added.Host.Entries) {
    for (const Launch &Step : Within.Launches)
      if (Step.Kernel)
        All[keyOf({&Added, *Step.Kernel})].Launches.push_back(
            {&Added, &Within, &Step});
    for (const AttributeCall &Step : Within.AttributeCalls)
      (Step.Kernel ? All[keyOf({&Added, *Step.Kernel})].AttributeCalls
                   : AttributeCallsOfAnyKernel)
          .push_back({&Added, &Within, &Step});
  }
}

std::optional<KernelRef> WholeProgram::definitionOf(KernelRef Named) const {
  if (Named->IsDefined)
    return Named;
  std::optional<KernelRef> Found;
  for (KernelRef View : usesOf(Named).Views) {
    if (!View->IsDefined)
      continue;
    if (Found)
      return std::nullopt;
    Found = View;
  }
  return Found;
}

std::vector<AttributeCallRef>
WholeProgram::attributeCallsOf(KernelRef Named) const {
  const Uses &Known = usesOf(Named);
  std::vector<AttributeCallRef> Found = Known.AttributeCalls;
  if (Known.Escapes)
    llvm::append_range(Found, AttributeCallsOfAnyKernel);
  return Found;
}

bool WholeProgram::maySetExternally(KernelRef Named) const {
  return usesOf(Named).Escapes ||
         !(Named->IsInternal || IsClosed || IsComplete);
}

std::vector<KernelRef> WholeProgram::kernelsAt(const Location &Where) const {
  auto Found = Definitions.find(Where);
  if (Found == Definitions.end())
    return {};
  std::vector<KernelRef> Views = Found->second;
  for (KernelRef Definition : Found->second)
    for (KernelRef View : usesOf(Definition).Views)
      if (!View->IsDefined)
        Views.push_back(View);
  return Views;
}

std::vector<LaunchRef> WholeProgram::launchesOf(KernelRef Named) const {
  return usesOf(Named).Launches;
}

bool WholeProgram::mayLaunchExternally(KernelRef Named) const {
  // Every file that includes a header has its own copy of a static kernel.
  bool IsPrivate = Named->IsInternal && Named->Where.File == Named.In->File;
  return usesOf(Named).Escapes || !(IsPrivate || IsComplete);
}

void WholeProgram::makeGroups() {
  llvm::EquivalenceClasses<const Unit *> Joined;
  auto Join = [&](const auto &Related, const Unit *With) {
    for (const auto &Each : Related)
      Joined.unionSets(With, Each.In);
  };
  for (const Uses &Known : llvm::make_second_range(All)) {
    Join(Known.Views, Known.Views.front().In);
    if (Known.Escapes && !AttributeCallsOfAnyKernel.empty())
      Joined.unionSets(Known.Views.front().In,
                       AttributeCallsOfAnyKernel.front().In);
  }
  if (!AttributeCallsOfAnyKernel.empty())
    Join(AttributeCallsOfAnyKernel, AttributeCallsOfAnyKernel.front().In);
  for (const std::vector<KernelRef> &Views :
       llvm::make_second_range(Definitions))
    Join(Views, Views.front().In);

  for (const Unit *Each : Units) {
    Leaders[Each] = Joined.getOrInsertLeaderValue(Each);
    Groups[Leaders[Each]].push_back(Each);
  }
}

} // namespace rure
