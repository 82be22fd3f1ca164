// The checks on facts that are made up here, with no compiler.

#include "rure/Analysis/RunArchive.h"
#include "rure/Checks/Checks.h"
#include "rure/Model/LaunchRules.h"

#include "gtest/gtest.h"

#include <random>

namespace rure {
namespace {

/// A file with one private kernel and one launch of it.
struct OneLaunch {
  explicit OneLaunch(Target Device) {
    Kernel &Named = File.Host.Kernels.emplace_back();
    Named.Symbol = Named.Name = "work";
    Named.IsDefined = Named.IsInternal = true;
    File.Host.Sites.emplace_back();
    File.Devices = {Device};
    Build &Built = File.Builds.emplace_back();
    Built.Device = Built.Measured.Code.Arch = Device;
    Built.Measured.Code.Kernels.emplace_back().Symbol = "work";
    compiled().Uses.Registers = 32;

    File.Host.Entries.emplace_back().Launches.emplace_back().Kernel = 0;
    guard(values().truth(true));
    launch().Grid = launch().Block = dims({});
    for (ValueId *Attribute : launch().Attributes.values())
      *Attribute = values().constant(32, 0);
    launch().SharedBytes = values().constant(64, 0);
  }

  CompiledKernel &compiled() { return File.Builds[0].Measured.Code.Kernels[0]; }
  ValueGraph &values() { return File.Host.Entries[0].Values; }
  Launch &launch() { return File.Host.Entries[0].Launches[0]; }
  void guard(ValueId Id) { launch().At.Guard = launch().At.FirstGuard = Id; }
  Dims dims(LaunchDims Size) {
    return {values().constant(32, Size.X), values().constant(32, Size.Y),
            values().constant(32, Size.Z)};
  }
  ValueId less(ValueId A, uint64_t Bound) {
    return values().add({Op::SLess, 1, 0, {A, values().constant(32, Bound)}});
  }

  /// The worst that the checks of the limits say.
  std::optional<Severity> verdict() {
    CheckOptions Options;
    Options.Enabled = {"rure-block-size", "rure-cluster-size", "rure-grid-size",
                       "rure-register-limit", "rure-shared-memory-limit"};
    std::optional<Severity> Worst;
    RunArchive Runs;
    for (const Draft &Found :
         checkUnit(WholeProgram({&File}, false), File, Options, Runs).Drafts)
      Worst = std::max(Worst, std::optional(Found.Level));
    return Worst;
  }

  Unit File;
};

TEST(Verdict, AgreesWithTheLaunchRules) {
  std::mt19937 Random(7);
  auto Pick = [&](std::vector<unsigned> Choices) {
    return Choices[Random() % Choices.size()];
  };
  constexpr unsigned Iterations = 300;
  unsigned Failing = 0;
  for (unsigned Iteration = 0; Iteration != Iterations; ++Iteration) {
    const Architecture &Arch =
        architectures()[Iteration % architectures().size()];
    LaunchConfig Config;
    Config.Block = {Pick({32, 64, 256, 512, 513, 1024}), Pick({1, 1, 1, 2}),
                    Pick({1, 1, 1, 1, 1, 1, 0, 65})};
    Config.Grid = {Pick({2, 4, 6, 16, 48}), Pick({1, 1, 1, 65535, 65536})};
    Config.DynamicSharedBytes = Pick({0, 0, 0, 16384, 49152, 49153});
    if (unsigned Size = Pick({0, 0, 0, 0, 2, 4, 16}))
      Config.Cluster = LaunchDims{Size};

    OneLaunch Case(Target{Arch.Version});
    Case.compiled().Uses.Registers = Pick({16, 32, 64, 65, 128, 129});
    Case.compiled().Uses.StaticSharedBytes = Pick({0, 0, 1024, 32768});
    if (unsigned Bound = Pick({0, 0, 0, 256, 1024}))
      Case.compiled().Attributes.MaxThreads = Bound;
    Case.launch().Block = Case.dims(Config.Block);
    Case.launch().Grid = Case.dims(Config.Grid);
    Case.launch().Attributes.Cluster =
        Case.dims(Config.Cluster.value_or(LaunchDims{0, 0, 0}));
    Case.launch().SharedBytes =
        Case.values().constant(64, Config.DynamicSharedBytes);

    std::optional<LaunchError> Broken =
        launchError(Arch, *Case.compiled().usage(), Config);
    Failing += Broken.has_value();
    EXPECT_EQ(Case.verdict(),
              Broken ? std::optional(Severity::Error) : std::nullopt)
        << "round " << Iteration << ": "
        << (Broken ? Broken->Message : "it runs");
  }
  EXPECT_GT(Failing, Iterations / 10);
  EXPECT_LT(Failing, Iterations - Iterations / 10);
}

TEST(Verdict, FollowsWhatBoundsAnUnknownBlock) {
  OneLaunch Case(Target{80});
  ValueGraph &Values = Case.values();
  ValueId Size = Values.input(32);
  ValueId Large = Values.constant(32, 2048);
  ValueId &Threads = Case.launch().Block[0];

  Threads = Size;
  EXPECT_EQ(Case.verdict(), std::nullopt);
  Threads = Values.select(Case.less(Size, 2048), Size, Large);
  EXPECT_EQ(Case.verdict(), Severity::Warning);
  Case.guard(Case.less(Size, 1025));
  EXPECT_EQ(Case.verdict(), std::nullopt);
  Case.guard(Values.negation(Case.less(Size, 1025)));
  EXPECT_EQ(Case.verdict(), Severity::Error);
}

TEST(Verdict, IsAnErrorOnlyWhereNoApproximationBearsOnIt) {
  // 1024 threads fail for their registers, and 2048 on every GPU.
  auto Under = [](std::optional<Approximation> Why, unsigned Threads) {
    OneLaunch Case(Target{80});
    Case.compiled().Uses.Registers = 128;
    Case.launch().Block = Case.dims({Threads});
    Case.guard(Case.values().unknown(1, Why));
    return Case.verdict();
  };
  EXPECT_EQ(Under(std::nullopt, 1024), Severity::Error);
  using enum Approximation::Kind;
  for (auto Kind :
       {Parameter, Memory, DeviceState, ExternalCall, MayNotReturn}) {
    EXPECT_EQ(Under(Approximation{Kind}, 1024), Severity::Warning);
    EXPECT_EQ(Under(Approximation{Kind}, 2048), Severity::Error);
  }
  for (auto Kind : {LostValue, LoopIteration, TooLarge, UnreadGuard})
    EXPECT_EQ(Under(Approximation{Kind}, 2048), Severity::Warning);
}

} // namespace
} // namespace rure
