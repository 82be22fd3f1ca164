#include "rure/Report/PlanReport.h"
#include "Samples.h"

#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;

namespace rure {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string render(void (*Write)(const Plan &, raw_ostream &),
                   const Plan &Planned) {
  std::string Text;
  raw_string_ostream OS(Text);
  Write(Planned, OS);
  return Text;
}

json::Object archJson(const Plan &Planned) {
  json::Value Root = cantFail(json::parse(render(writePlanJson, Planned)));
  return *Root.getAsObject()->getArray("archs")->front().getAsObject();
}

json::Object kernelJson(const Plan &Planned) {
  return *archJson(Planned).getArray("kernels")->front().getAsObject();
}

Plan samplePlan() {
  PlanInputKernel Kernel = sampleKernel("integrate", 64);
  Resources &Uses = Kernel.Compiled.Uses;
  Uses.StaticSharedBytes = Uses.SharedSectionBytes = 128;
  Uses.StackBytes = 24;
  Uses.SpillStoreBytes = 16;
  Uses.SpillLoadBytes = Uses.ParameterBytes = 8;
  Uses.Barriers = 1;
  Uses.ConstantBytes = 360;
  Uses.CodeBytes = 2048;
  Kernel.Compiled.Attributes.MaxThreads = 512;
  Kernel.ImageConstantBytes = 4096;
  Kernel.ImageArch = parseTarget("sm_80");
  Kernel.Launches = {sampleLaunch(256, std::nullopt)};
  PlanOptions Options;
  Options.BlockSizes = {256, 1024};
  Plan Planned = planOf(Kernel, Options, "sm_86");
  Planned.Assumptions = {"A sentence."};
  return Planned;
}

TEST(PlanJson, HasEveryField) {
  constexpr StringLiteral Attributes = R"({
    "threadsPerBlock": 256, "dynamicSharedBytes": 0, "registers": 64,
    "constantBytes": 4096, "localBytes": 24, "maxThreadsPerBlock": 512,
    "maxBlocksPerSM": 4, "maxWarpsPerScheduler": 8, "occupancy": 0.6667,
    "limitedBy": ["registers"]})";
  std::string Wanted = (R"({
    "version": 1, "blockSizes": [256, 1024], "dynamicSharedBytes": 0,
    "assumptions": ["A sentence."], "truncated": false, "problems": [],
    "archs": [{
      "arch": "sm_86", "supported": true, "provenance": "device-checked",
      "limits": {"maxThreadsPerSM": 1536, "maxBlocksPerSM": 16,
        "regsPerSM": 65536, "sharedPerSM": 102400,
        "sharedReservedPerBlock": 1024},
      "errors": [], "kernels": [{
        "name": "_Z9integratePf", "identifier": "integrate",
        "displayName": "integrate", "compiler": "clang 22",
        "place": {"file": "/src/solver.cu", "line": 12, "column": 17},
        "image": {"arch": "sm_80", "file": null, "constantBytes": 4096,
          "constantBytesLeft": 61440},
        "resources": {"registers": 64, "staticSharedBytes": 128,
          "sharedSectionBytes": 128, "localBytes": 24, "constantBytes": 360,
          "codeBytes": 2048, "parameterBytes": 8, "spillStoreBytes": 16,
          "spillLoadBytes": 8, "calleeSpillStoreBytes": null,
          "calleeSpillLoadBytes": null, "barriers": 1},
        "bounds": {"maxThreads": 512, "minBlocks": null, "maxRegisters": null,
          "maxClusterBlocks": null, "blockDims": null, "clusterDims": null},
        "carveoutPercent": null,
        "blockSizes": [
          {"blockSize": 256, "activeBlocksPerSM": 4, "activeWarpsPerSM": 32,
           "occupancy": 0.6667, "limitedBy": ["registers"]},
          {"blockSize": 1024, "activeBlocksPerSM": 0, "activeWarpsPerSM": 0,
           "occupancy": 0, "limitedBy": ["launchBounds"]}],
        "best": {"blockSizes": [256], "occupancy": 0.6667,
          "limitedBy": ["registers"]},
        "flags": ["local-memory", "register-limited"],
        "attributes": )" +
                        Attributes + R"(,
        "launches": [{
          "place": {"file": "/src/solver.cu", "line": 41, "column": 3},
          "blockSize": 256, "dynamicSharedBytes": null,
          "error": null,
          "contract": {"satisfiable": true, "complete": true, "inputs": []},
          "attributes": )" +
                        Attributes + "}]}]}]}")
                           .str();
  auto Sorted = [](StringRef Text) {
    return formatv("{0:2}", cantFail(json::parse(Text))).str();
  };
  EXPECT_EQ(Sorted(render(writePlanJson, samplePlan())), Sorted(Wanted));
}

TEST(PlanJson, CarriesTheHarnessOnRequest) {
  Plan Planned = samplePlan();
  Planned.Harness = "int main() {}";
  EXPECT_THAT(render(writePlanJson, Planned),
              HasSubstr(R"("harness": "int main() {}")"));
}

TEST(PlanJson, UnknownRegistersLeaveOnlyANote) {
  json::Object Kernel = kernelJson(planOf(sampleKernel("late", std::nullopt)));
  // Not getNull, whose result GCC and clang return in different ways.
  EXPECT_EQ(*Kernel.getObject("resources")->get("registers"),
            json::Value(nullptr));
  EXPECT_FALSE(Kernel.get("blockSizes") || Kernel.get("best"));
  EXPECT_TRUE(Kernel.getString("note"));
}

TEST(PlanJson, HasNoBestWhereNothingLaunches) {
  PlanOptions Options;
  Options.BlockSizes = {1024};
  json::Object Kernel = kernelJson(planOf(sampleKernel("heavy", 102), Options));
  EXPECT_FALSE(Kernel.get("best"));
  EXPECT_EQ(Kernel.getString("note"),
            "None of the planned block sizes can launch.");
}

TEST(PlanJson, AnUnknownArchitectureIsNotGuessed) {
  json::Object Arch = archJson(planOf(sampleKernel("k", 8), {}, "sm_107"));
  EXPECT_EQ(Arch.getBoolean("supported"), false);
  EXPECT_EQ(*Arch.get("provenance"), json::Value(nullptr));
  EXPECT_TRUE(Arch.getArray("kernels")->empty());
  EXPECT_EQ(Arch.getString("note"), "The limits of sm_107 are unknown.");
}

TEST(PlanReport, SurvivesAnyBytesInAName) {
  PlanInputKernel Kernel = sampleKernel("a\xff\"\x1b[2J", 8);
  Kernel.Where->File = "/caf\xe9.cu";
  EXPECT_EQ(kernelJson(planOf(Kernel)).getString("identifier"),
            "a\uFFFD\"\x1b[2J");
  EXPECT_THAT(render(writePlanText, planOf(Kernel)), Not(HasSubstr("\x1b")));
}

TEST(PlanText, IsATable) {
  EXPECT_EQ(
      render(writePlanText, samplePlan()),
      R"(== sm_86: 1536 threads, 16 blocks, 65536 registers, 100 KiB shared per SM (device-checked)

integrate (/src/solver.cu:12:17)
  clang 22, built for sm_80: 64 registers, 1 barrier, at most 512 threads per block
  bytes: 128 static shared, 24 local (16 of spill stores, 8 of loads), 8 of parameters, 2048 of code
  constant memory: its image uses 4096 bytes, which leaves 61440
  launch bounds: 512 threads
  threads    blocks/SM  warps/SM  occupancy  limited by
      256 *          4        32      66.7%  registers
     1024            0         0  no launch  launch bounds
  launch at /src/solver.cu:41:3, 256 threads, unknown dynamic shared bytes: with 0, 66.7% occupancy, 4 blocks/SM, 8 warps/scheduler (registers)
  flags: local-memory, register-limited

* marks the block sizes with the best occupancy.
A sentence.
)");
}

} // namespace
} // namespace rure
