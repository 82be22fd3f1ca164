#include "PlanCommand.h"

#include "Option.h"
#include "rure/Plan/Harness.h"
#include "rure/Report/HtmlReport.h"
#include "rure/Report/PlanReport.h"
#include "rure/Report/SuggestionReport.h"

using namespace llvm;
using namespace rure::options;

namespace rure {
namespace {

Option<PlanFormat>
    PlanAs("plan", Planning, "format",
           "Print the launch plan instead of findings", cl::ValueOptional,
           cl::values(clEnumValN(PlanFormat::Text, "text", "A table"),
                      clEnumValN(PlanFormat::Json, "json", "One JSON object"),
                      clEnumValN(PlanFormat::Html, "html",
                                 "One page, with the findings"),
                      clEnumValN(PlanFormat::Text, "", "")));
Option<std::string> BlockSizes("block-sizes", Planning, "N,...",
                               "The block sizes to plan");
Option<std::string> DynamicShared("dynamic-shared", Planning, "bytes",
                                  "Dynamic shared memory per block");
Option<std::string> KernelGlob("kernel", Planning, "glob",
                               "Plan only these kernels");
Option<std::string>
    MaxKernels("max-kernels", Planning, "N",
               "Plan at most this many kernels per architecture");
Option<std::string>
    Suggest("suggest-launch", Planning, "elements",
            "Suggest a launch of each kernel for this many elements");
Option<std::string> Gpu("gpu", Checks, "name",
                        "The product to check, or to suggest a launch for");
Option<std::string> SharedPerThread("dynamic-shared-per-thread", Planning,
                                    "bytes",
                                    "Dynamic shared memory per thread");

Option<std::string>
    EmitHarness("emit-harness", Planning, "file",
                "Write the harness, which checks a plan on a GPU");
Option<bool> IncludeHarness("include-harness", Planning, "",
                            "Include the harness in --plan=json");
Option<std::string> SaveImages("save-images", Planning, "dir",
                               "Save the measured cubins for the harness");

Error findConflict(const CommandLine &Parsed) {
  for (const auto *Each :
       {&BlockSizes, &DynamicShared, &KernelGlob, &MaxKernels})
    if (Each->given() && !Parsed.Run.WantsPlan)
      return createStringError("--" + Each->ArgStr + " needs --plan");
  if (SharedPerThread.given() && !Parsed.Suggest)
    return createStringError("--" + SharedPerThread.ArgStr +
                             " needs --suggest-launch");
  for (const auto *Each : {&EmitHarness, &SaveImages})
    if (Each->given() && Each->empty())
      return createStringError("--" + Each->ArgStr + " needs a path");
  if (IncludeHarness && Parsed.Plan != PlanFormat::Json)
    return createStringError("--include-harness needs --plan=json");
  if (Parsed.Plan && Parsed.Suggest)
    return createStringError("give --plan or --suggest-launch, not both");
  if (Parsed.printsPlan() && (Parsed.Fix || !Parsed.ExportFixes.empty()))
    return createStringError("a plan makes no fixes; ask for one or the other");
  if (Parsed.SaveImages && Parsed.Fix)
    return createStringError(
        "fixes would outdate the saved images; ask for one or the other");
  return Error::success();
}

Error printSuggestions(const CommandLine &Asked, const Plan &Planned) {
  Expected<LaunchSuggestions> Launches =
      suggestLaunches(Planned, *Asked.Suggest);
  if (!Launches)
    return Launches.takeError();
  (Asked.Format == OutputFormat::Json
       ? writeSuggestionsJson
       : writeSuggestionsText)(*Launches, outs());
  return Error::success();
}

} // namespace

Error readPlanning(CommandLine &Parsed,
                   const std::optional<std::string> &Multiprocessors) {
  Parsed.Plan = PlanAs.given();
  if (Parsed.Plan == PlanFormat::Text && Parsed.Format == OutputFormat::Json)
    Parsed.Plan = PlanFormat::Json;
  if (Suggest.given()) {
    if (Error Failure =
            parseSuggestOptions({Suggest, Gpu.given(), Multiprocessors,
                                 SharedPerThread.given()})
                .moveInto(Parsed.Suggest))
      return Failure;
  }
  if (Gpu.given()) {
    Expected<GpuProduct> Product = parseGpu(Gpu);
    if (!Product)
      return Product.takeError();
    RunOptions &Run = Parsed.Run;
    (Run.Archs.empty() ? Run.Archs : Run.Deploy).push_back(Product->Arch);
    Run.Config.Values.try_emplace(MultiprocessorsOption.Name.str(),
                                  Product->Multiprocessors);
  }
  Parsed.EmitHarness = EmitHarness.given();
  Parsed.IncludeHarness = IncludeHarness;
  Parsed.SaveImages = SaveImages.given();

  Parsed.Run.KeepsCubins = Parsed.SaveImages.has_value();
  Parsed.Run.WantsPlan = Parsed.printsPlan() || Parsed.SaveImages;
  Parsed.Run.JudgesLaunches = Parsed.Plan.has_value();
  Parsed.Run.WantsFindings =
      !Parsed.printsPlan() || Parsed.Plan == PlanFormat::Html;
  Parsed.Run.WantsFixes &= Parsed.Run.WantsFindings;
  if (Error Failure = findConflict(Parsed))
    return Failure;
  return parsePlanOptions({BlockSizes.given(), DynamicShared.given(),
                           KernelGlob.given(), MaxKernels.given()})
      .moveInto(Parsed.Planning);
}

Error deliverPlan(const CommandLine &Asked, RunResult &Run) {
  Expected<Plan> Planned = makePlan(std::move(Run.Plan), Asked.Planning);
  if (!Planned)
    return Planned.takeError();
  if (Asked.IncludeHarness)
    Planned->Harness = harnessSource();
  if (Asked.SaveImages) {
    Expected<std::vector<std::string>> Missing =
        saveImages(*Planned, *Asked.SaveImages);
    if (!Missing)
      return Missing.takeError();
    for (std::string &Line : *Missing)
      Run.Problems.push_back({{}, std::move(Line)});
  }
  Planned->Problems = Run.Problems;

  if (Asked.Suggest)
    return printSuggestions(Asked, *Planned);
  if (Asked.Plan == PlanFormat::Html)
    writePlanHtml(*Planned, Run, outs());
  else if (Asked.Plan == PlanFormat::Json)
    writePlanJson(*Planned, outs());
  else if (Asked.Plan)
    writePlanText(*Planned, outs());
  return Error::success();
}

} // namespace rure
