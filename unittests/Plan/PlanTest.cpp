#include "Samples.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace rure {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

KernelPlan only(const PlanInputKernel &Kernel,
                const PlanOptions &Options = {}) {
  return planOf(Kernel, Options).Archs.at(0).Kernels.at(0);
}

TEST(Plan, BestListsEverySizeThatTies) {
  KernelPlan Planned = only(sampleKernel("heavy", 102));
  EXPECT_THAT(Planned.Table->Best.BlockSizes,
              ElementsAre(32, 64, 128, 256, 512));
  EXPECT_EQ(Planned.Table->Best.Result.Fraction, 0.25);
  EXPECT_THAT(Planned.Flags, ElementsAre("register-limited"));
}

TEST(Plan, FullOrZeroOccupancyIsNotFlagged) {
  EXPECT_THAT(only(sampleKernel("light", 32)).Flags, IsEmpty());
  PlanOptions Options;
  Options.DynamicSharedBytes = 200000;
  KernelPlan Planned = only(sampleKernel("light", 32), Options);
  EXPECT_THAT(Planned.Flags, IsEmpty());
  EXPECT_THAT(Planned.Note, HasSubstr("exceed the 166912"));
}

TEST(Plan, LargeSharedMemoryIsPlannedAsOptedIn) {
  PlanOptions Options;
  Options.DynamicSharedBytes = 49152;
  EXPECT_EQ(only(sampleKernel("tile", 32), Options).Note, "");
  Options.DynamicSharedBytes = 100000;
  KernelPlan Planned = only(sampleKernel("tile", 32), Options);
  EXPECT_EQ(Planned.Table->Best.Result.ActiveBlocks, 1u);
  EXPECT_THAT(Planned.Flags, ElementsAre("shared-memory-limited"));
  EXPECT_THAT(Planned.Note, HasSubstr("needs an opt-in"));
}

TEST(Plan, SaysWhyAResourceIsUnknown) {
  PlanInputKernel Kernel = sampleKernel("late", std::nullopt);
  Kernel.Compiled.WhyUnknown = "it calls 'f'";
  EXPECT_THAT(only(Kernel).Note, HasSubstr("unknown: it calls 'f'."));
  Kernel = sampleKernel("deep", 32);
  Kernel.Compiled.Uses.StackIsUnbounded = true;
  EXPECT_THAT(only(Kernel).Note, HasSubstr("local bytes are a lower bound"));
}

TEST(Plan, HonoursTheCarveout) {
  PlanInputKernel Kernel = sampleKernel("tile", 32);
  Kernel.Compiled.Uses.StaticSharedBytes = 7168;
  Kernel.CarveoutPercent = 10;
  EXPECT_EQ(only(Kernel).Table->BlockSizes[0].Result.ActiveBlocks, 4u);
}

TEST(Plan, BoundsRuleOutBlockSizes) {
  PlanInputKernel Kernel = sampleKernel("bounded", 32);
  Kernel.Compiled.Attributes.MaxThreads = 128;
  EXPECT_THAT(only(Kernel).Table->Best.BlockSizes, ElementsAre(64, 128));
  Kernel.Compiled.Attributes.BlockDims = {16, 6, 1};
  EXPECT_THAT(only(Kernel).Table->Best.BlockSizes, ElementsAre(96));
}

TEST(Plan, AttributesFollowTheLaunchOrTheLargestBlock) {
  PlanInputKernel Kernel = sampleKernel("heavy", 102);
  EXPECT_EQ(only(Kernel).Table->Attributes.BlockSize, 512u);
  Kernel.Launches = {sampleLaunch(std::nullopt), sampleLaunch(96),
                     sampleLaunch(1024)};
  KernelPlan Planned = only(Kernel);
  EXPECT_EQ(Planned.Table->Attributes.BlockSize, 96u);
  EXPECT_EQ(Planned.Table->Attributes.warpsPerScheduler(), 4u);
  EXPECT_EQ(Planned.Launches[0].Point->BlockSize, 512u);
  EXPECT_EQ(Planned.Launches[2].Point->Result.ActiveBlocks, 0u);
}

std::vector<std::string> namesMatching(const char *Pattern) {
  PlanInputKernel Template = sampleKernel("sum", 8);
  Template.DisplayName = "math::sum<float[2]>";
  PlanOptions Options;
  Options.Kernel = Pattern;
  llvm::Expected<Plan> Planned = makePlan(
      onArch("sm_80", {Template, sampleKernel("sumRows", 8)}), Options);
  if (!Planned)
    return {llvm::toString(Planned.takeError())};
  std::vector<std::string> Names;
  for (const KernelPlan &Kernel : Planned->Archs[0].Kernels)
    Names.push_back(*Kernel.Kernel.Identifier);
  return Names;
}

TEST(Plan, SelectsKernelsByAnyName) {
  for (const char *Name :
       {"sum", "math::sum", "math::sum<float[2]>", "_Z3sumPf"})
    EXPECT_THAT(namesMatching(Name), ElementsAre("sum")) << Name;
  EXPECT_THAT(namesMatching("sum*"), ElementsAre("sum", "sumRows"));
  EXPECT_THAT(namesMatching("su"),
              ElementsAre("--kernel: no kernel matches 'su'"));
}

TEST(Plan, StopsOnlyAtMaxKernels) {
  PlanInput Input = onArch("sm_80", {201, sampleKernel("k", 8)});
  PlanOptions Options;
  EXPECT_FALSE(cantFail(makePlan(Input, Options)).Truncated);
  Options.MaxKernels = 201;
  EXPECT_FALSE(cantFail(makePlan(Input, Options)).Truncated);
  Options.MaxKernels = 2;
  Plan Planned = cantFail(makePlan(Input, Options));
  EXPECT_TRUE(Planned.Truncated);
  EXPECT_EQ(Planned.Archs[0].Kernels.size(), 2u);
  EXPECT_THAT(Planned.Archs[0].Note, HasSubstr("2 of 201"));
}

TEST(PlanOptions, SortsSizesAndDropsRepeats) {
  PlanOptions Options =
      cantFail(parsePlanOptions({"256, 1,256,1024", "1048576", "k*", "3"}));
  EXPECT_THAT(Options.BlockSizes, ElementsAre(1, 256, 1024));
  EXPECT_EQ(Options.DynamicSharedBytes, 1048576u);
  EXPECT_EQ(Options.MaxKernels, 3u);
}

TEST(PlanOptions, NamesWhatIsWrong) {
  for (const char *Sizes : {"", "0", "1025", "32,", "-1", "3.5", "big"})
    EXPECT_THAT(errorOf(parsePlanOptions({Sizes, {}, {}, {}})),
                HasSubstr("is not a whole number from 1 to 1024"))
        << Sizes;
  std::string Many = "25";
  for (unsigned Size = 1; Size < 25; ++Size)
    Many += "," + std::to_string(Size);
  EXPECT_EQ(errorOf(parsePlanOptions({Many, {}, {}, {}})),
            "--block-sizes: 25 sizes are too many; the limit is 24");
  EXPECT_EQ(
      errorOf(parsePlanOptions({{}, "1048577", {}, {}})),
      "--dynamic-shared: '1048577' is not a whole number from 0 to 1048576");
  EXPECT_THAT(errorOf(parsePlanOptions({{}, {}, "k[", {}})),
              HasSubstr("--kernel: 'k['"));
  EXPECT_THAT(errorOf(parsePlanOptions({{}, {}, {}, "0"})),
              HasSubstr("--max-kernels: '0'"));
}

} // namespace
} // namespace rure
