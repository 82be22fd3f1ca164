#include "rure/Commands/Commands.h"
#include "rure/Toolkit/Toolkit.h"

#include "FakeToolkit.h"

#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

namespace rure::test {
namespace {

/// The default of this machine's g++.
const auto HostsStandard = testing::StartsWith("-std=gnu++");
using namespace testing;
using Words = std::vector<std::string>;

CompileJob job(const Words &Flags) {
  return valueOf(jobFromFlags("a.cu", Flags));
}
std::string errorFor(const Words &Flags) {
  return errorOf(jobFromFlags("a.cu", Flags));
}
std::string text(const Words &Flags) { return llvm::join(Flags, " "); }

/// As "elf:86<80 ptx:80", with the virtual architecture where it differs.
std::string targets(const Words &Flags) {
  Words Names;
  for (const BuildTarget &T : job(Flags).Targets)
    Names.push_back(
        (T.IsCubin ? "elf:" : "ptx:") + T.Arch.name().substr(3) +
        (T.Virtual == T.Arch ? "" : "<" + T.Virtual.name().substr(3)));
  llvm::sort(Names);
  return text(Names);
}

TEST(Flags, ReadsEverySpellingOfATarget) {
  EXPECT_EQ(targets({}), "");
  EXPECT_EQ(targets({"--cuda-gpu-arch=sm_80", "--offload-arch=sm_86,SM_90a",
                     "--no-offload-arch=sm_86"}),
            "elf:80 elf:90a");
  EXPECT_EQ(targets({"--offload-arch=sm_80", "--cuda-include-ptx=all"}),
            "elf:80 ptx:80");
  EXPECT_EQ(targets({"-arch", "sm_75", "--gpu-architecture=sm_80"}),
            "elf:80 ptx:80");
  EXPECT_EQ(targets({"-arch=compute_80", "-code=sm_86,compute_80"}),
            "elf:86<80 ptx:80");
  for (const char *Spec : {"arch=compute_80,code=[sm_86,compute_80]",
                           "arch=compute_80,code=\"sm_86,compute_80\"",
                           "code=[sm_86,compute_80],arch=compute_80"})
    EXPECT_EQ(targets({"-gencode", Spec}), "elf:86<80 ptx:80") << Spec;
  EXPECT_EQ(targets({"--generate-code=arch=compute_100f,code=sm_103"}),
            "elf:103f<100f");
}

TEST(Flags, BuildsTheImagesThatTheCompilerDoes) {
  EXPECT_EQ(targets({"-arch=compute_90a"}), "ptx:90 ptx:90a");
  EXPECT_EQ(targets({"-cubin", "-arch=sm_80"}), "elf:80");
  EXPECT_EQ(targets({"-ptx", "-arch=sm_80"}), "ptx:80");
  EXPECT_EQ(targets({"-Xcompiler", "", "-arch=sm_80"}), "elf:80 ptx:80");
  EXPECT_EQ(targets({"--offload-arch=sm_80", "--no-offload-new-driver"}),
            "elf:80 ptx:80");
  EXPECT_EQ(targets({"--offload-arch=sm_80", "--cuda-device-only", "-S"}),
            "ptx:80");
  Words Lto = {"-rdc=true", "-gencode", "arch=lto_80,code=lto_80"};
  EXPECT_EQ(targets(Lto), "elf:80");
  EXPECT_TRUE(job(Lto).LinkTimeOptimized);
  // nvcc refuses the whole command over this one.
  EXPECT_EQ(targets({"-gencode=arch=compute_35,code=sm_35",
                     "-gencode=arch=compute_80,code=sm_80"}),
            "elf:35 elf:80");
}

TEST(Flags, ReadsTheCommonOptionsWithoutNvcc) {
  TestDirectory Dir;
  writeToolkit(Dir, "kit");
  llvm::sys::fs::remove(Dir.path("kit/bin/nvcc"));
  Words Flags = {"-arch=compute_90a", "-maxrregcount=40", "-Xcompiler=-DH",
                 "-G"};
  CompileJob Job = valueOf(jobFromFlags("a.cu", Flags, Dir.path("kit")));
  CompileJob Asked = job(Flags);
  EXPECT_THAT(Job.Targets, UnorderedElementsAreArray(Asked.Targets));
  EXPECT_THAT(Job.PtxasFlags, UnorderedElementsAreArray(Asked.PtxasFlags));
  EXPECT_EQ(Job.ClangFlags, Asked.ClangFlags);
  EXPECT_THAT(Job.BuiltinFlags, Contains("-D__CUDA_API_VER_MINOR__=4"));
  EXPECT_FALSE(Job.BuiltBy);
  EXPECT_THAT(Job.Remarks, ElementsAre(StartsWith("nvcc cannot be run")));
  EXPECT_THAT(Asked.Remarks, IsEmpty());
}

TEST(Flags, ReadsTheTargetsOfAnNvccWithOtherSteps) {
  TestDirectory Dir;
  writeToolkit(Dir, "kit");
  Dir.script("kit/bin/nvcc", "echo '#$ gcc -E -D__CUDACC__\n#$ newcc a.ii'");
  EXPECT_THAT(
      valueOf(jobFromFlags("a.cu", {"-gencode=arch=compute_80,code=sm_86"},
                           Dir.path("kit")))
          .Targets,
      ElementsAre(BuildTarget{{86}, {80}, true}));
}

TEST(Flags, NativeIsTheGpuThatNvccFinds) {
  TestDirectory Dir;
  auto Native = [&](const std::string &Kit, const char *Flag,
                    const char *Says) {
    writeToolkit(Dir, Kit);
    Dir.script(Kit + "/bin/nvcc",
               std::string("case $* in *native*) echo '") + Says +
                   "\n#$ cicc -arch compute_86 -o a.ptx"
                   "\n#$ ptxas -arch=sm_86 a.ptx -o a.cubin';; esac");
    return valueOf(jobFromFlags("a.cu", {Flag}, Dir.path(Kit)));
  };
  for (const char *Flag : {"-arch=native", "--offload-arch=native"}) {
    EXPECT_THAT(Native("gpu", Flag, "").Targets,
                ElementsAre(BuildTarget{{86}, {86}, true}));
    CompileJob Job = Native("none", Flag, "Cannot find valid GPU");
    EXPECT_THAT(Job.Targets, IsEmpty());
    EXPECT_TRUE(Job.LacksNativeGpu);
  }
}

TEST(Flags, NvccsOwnOptionsSayThatNvccBuilds) {
  EXPECT_EQ(job({"--cuda-gpu-arch=sm_80", "-G"}).BuiltBy, CompilerKind::Nvcc);
  EXPECT_EQ(targets({"--cuda-gpu-arch=sm_80", "-G"}), "elf:80");
  EXPECT_EQ(job({"-extra-device-vectorization"}).BuiltBy, CompilerKind::Nvcc);
  EXPECT_FALSE(job({"-arch=sm_80", "-O3", "-std=c++17", "-DA"}).BuiltBy);
}

TEST(Flags, TheHostCompilersOptionsComeFirst) {
  EXPECT_EQ(text(job({"-DN=1", "-Xcompiler", "-DN=2", "-Xcompiler", "-isystem",
                      "-Xcompiler", "inc", "-std=c++17"})
                     .ClangFlags),
            "-std=c++17 -DN=2 -isystem inc -DN=1");
}

TEST(Flags, TakesTheLibraryAndMacrosOfTheHostCompiler) {
  TestDirectory Dir;
  std::string Host = Dir.script(
      "g++", R"(case $* in *-dM*) echo '#include <...> search starts here:
 /opt/gcc/include/c++/9
 /usr/include
End of search list.
#define __GNUC__ 9
#define __cplusplus 201402L';; *) exec g++ "$@";; esac)");
  CompileJob Job = job({"-ccbin", Host});
  EXPECT_THAT(text(Job.BuiltinFlags),
              AllOf(HasSubstr("-stdlib++-isystem /opt/gcc/include/c++/9"),
                    HasSubstr("__GNUC__=9"), Not(HasSubstr("/usr/include"))));
  EXPECT_THAT(Job.ClangFlags, ElementsAre("-std=gnu++14"));
  EXPECT_THAT(job({}).BuiltinFlags, Contains("-stdlib++-isystem"));
  EXPECT_THAT(job({"-stdlib=libc++"}).BuiltinFlags,
              Not(Contains("-stdlib++-isystem")));
}

TEST(Flags, RefusesBadInputInOneLine) {
  EXPECT_EQ(errorFor({"--frobnicate"}),
            "unknown compiler option '--frobnicate'");
  EXPECT_THAT(errorFor({"-G", "--frobnicate"}), HasSubstr("'--frobnicate'"));
  EXPECT_THAT(errorFor({"--cuda-gpu-arch=gfx90a"}), HasSubstr("'gfx90a'"));
  for (const char *Flag :
       {"-gencode=sm_80", "-gencode=arch=compute_90,code=sm_80", "-code=sm_80",
        "-maxrregcount=many", "-rdc=yes"})
    EXPECT_THAT(errorFor({Flag}), StartsWith("nvcc refuses the flags: "))
        << Flag;
  EXPECT_EQ(errorFor({"-arch"}), "'-arch' needs a value");
  EXPECT_EQ(errorFor({"-I"}), "'-I' needs a value");
  EXPECT_THAT(errorFor({"sm_80"}), HasSubstr("neither"));
  EXPECT_THAT(errorFor({"@none.rsp"}), HasSubstr("none.rsp"));
}

TEST(Flags, OnlyNvccSplitsLists) {
  EXPECT_THAT(job({"-lineinfo", "-DA=1,B", "-D", R"(C=f(1\,2))", R"(-DD="x,y")",
                   "-Ia,\"b c\"", "-isystem=d"})
                  .ClangFlags,
              ElementsAre("-DA=1", "-DB", "-DC=f(1,2)", R"(-DD="x,y")", "-Ia",
                          "-Ib c", "-isystem", "d", HostsStandard));
  CompileJob Clang = job({"-DA=f(1,2)"});
  EXPECT_THAT(Clang.ClangFlags, ElementsAre("-DA=f(1,2)"));
  EXPECT_THAT(Clang.NvccFlags, Contains(R"(-DA=f(1\,2))"));
}

TEST(Flags, AMacroOfClangsStaysTextInNvccsShell) {
  TestDirectory Dir;
  std::string Text = R"("$ORIGIN `id` a\\b,c")";
  Words Command = job({"-DTEXT=" + Text}).NvccFlags;
  Command.insert(Command.begin(), {valueOf(findToolkit()).Nvcc, "-E",
                                   Dir.write("a.cpp", "TEXT")});
  EXPECT_THAT(valueOf(runProcess(Command)).Output, HasSubstr(Text));
}

TEST(Flags, NvccsLevelIsForTheHostAndClangsIsNot) {
  CompileJob Nvcc = job({"-arch=sm_80", "-O0", "-g", "-Xcompiler", "-O0"});
  EXPECT_THAT(Nvcc.ClangFlags, ElementsAre(HostsStandard));
  EXPECT_THAT(Nvcc.PtxasFlags, IsEmpty());
  EXPECT_THAT(job({"-O0"}).ClangFlags, ElementsAre("-O0"));
  EXPECT_THAT(job({"-O0"}).PtxasFlags, ElementsAre("-O0"));
  EXPECT_THAT(job({"-O0", "-g"}).PtxasFlags, Contains("-g"));
  EXPECT_THAT(job({"-Os"}).PtxasFlags, ElementsAre("-O2"));
  EXPECT_THAT(job({"-g"}).PtxasFlags, Not(Contains("-g")));
}

TEST(Flags, CarriesNvccsMeaningToClangAndPtxas) {
  CompileJob Job =
      job({"-G", "-maxrregcount", "40", "--use_fast_math", "--ftz=false", "-dc",
           "-Xptxas=-v,-dlcm=cg", "--expt-extended-lambda", "-std", "c++20",
           "-Xcompiler=-fPIC,-fopenmp -DHOST", "-o", "out/a.o"});
  EXPECT_THAT(
      Job.ClangFlags,
      IsSupersetOf({"--cuda-noopt-device-debug", "-fgpu-approx-transcendentals",
                    "-fgpu-rdc", "-std=c++20", "-DHOST", "-D_OPENMP=201511"}));
  EXPECT_THAT(Job.BuiltinFlags, IsSupersetOf({"-D__CUDACC_DEBUG__",
                                              "-D__CUDACC_EXTENDED_LAMBDA__"}));
  EXPECT_THAT(text(Job.ClangFlags), Not(ContainsRegex("PIC|denormals")));
  EXPECT_THAT(Job.PtxasFlags,
              UnorderedElementsAre("-dlcm=cg", "-g", "--dont-merge-basicblocks",
                                   "--return-at-end", "-maxrregcount=40",
                                   "--compile-only"));
  EXPECT_TRUE(Job.Relocatable);
  EXPECT_THAT(Job.ObjectFile, EndsWith("/out/a.o"));
  EXPECT_TRUE(job({"-dc", "-dlto"}).LinkTimeOptimized);
}

TEST(Flags, CarriesClangsMeaningToNvccAndPtxas) {
  CompileJob Job = job({"-Xcuda-ptxas", "-maxrregcount=32", "-fgpu-rdc",
                        "--cuda-path=/opt/kit", "-std=gnu++2a", "-ffast-math",
                        "-isystem", "inc", "-x", "cuda"});
  EXPECT_THAT(text(Job.NvccFlags),
              EndsWith("-std=c++20 --use_fast_math -isystem inc -Xptxas "
                       "-maxrregcount=32 -rdc=true"));
  EXPECT_THAT(Job.PtxasFlags,
              ElementsAre("-maxrregcount=32", "--compile-only"));
  EXPECT_EQ(Job.ToolkitRoot, "/opt/kit");
}

TEST(Flags, TakesAMix) {
  CompileJob Job = job({"--cuda-gpu-arch=sm_80", "-Werror", "-fmad=false",
                        "-iquote", "q", "-std=gnu++20", "-Wall"});
  EXPECT_EQ(text(Job.ClangFlags),
            "-std=c++20 -std=gnu++20 -ffp-contract=off -iquote q");
  EXPECT_THAT(Job.Targets, SizeIs(1));
}

TEST(Flags, KeepsNothingThatWrites) {
  for (const Words &Flags :
       {Words{"-c", "-o", "OUT", "-MD", "-MF", "OUT", "-MJOUT", "-Wp,-MD,OUT",
              "-save-temps=OUT", "-ftime-trace=OUT", "--serialize-diagnostics",
              "OUT", "-Xclang", "-dependency-file", "-Xclang", "OUT"},
        Words{"--keep-dir", "OUT", "-o=OUT", "-odir", "OUT", "-MF", "OUT",
              "--time", "OUT", "-Xcompiler", "-MD,-MF,OUT", "-Xptxas", "-o,OUT",
              "--fdevice-time-trace=OUT", "--keep"}}) {
    CompileJob Job = job(Flags);
    EXPECT_THAT(text(Job.ClangFlags) + text(Job.NvccFlags) +
                    text(Job.PtxasFlags),
                Not(ContainsRegex("OUT|keep|-M")));
  }
}

TEST(Flags, ReadsOptionsFilesAndTheEnvironment) {
  TestDirectory Dir;
  std::string Inner = Dir.write("in ner.rsp", "-DB='b' -DC=1\\\\,2");
  std::string Outer = Dir.write(
      "outer.rsp", "\xEF\xBB\xBF-I\"x y\"\r\n-optf \"" + Inner + "\"\r\n");
  ScopedVariable Before("NVCC_PREPEND_FLAGS", "-DFIRST");
  ScopedVariable After("NVCC_APPEND_FLAGS", "-DLAST");
  EXPECT_THAT(job({"--options-file", Outer}).ClangFlags,
              ElementsAre("-DFIRST", "-Ix y", "-DB='b'", "-DC=1,2", "-DLAST",
                          HostsStandard));
  EXPECT_THAT(job({}).ClangFlags, IsEmpty());
  EXPECT_THAT(job({}).NvccFlags, Contains("-DFIRST"));
  EXPECT_THAT(
      errorFor({"-optf", Dir.write("loop", "-optf " + Dir.path("loop"))}),
      EndsWith("names itself"));
}

TEST(Flags, LimitsResponseFiles) {
  TestDirectory Dir;
  for (std::string Option : {"@", "-optf="}) {
    auto Chain = [&](int Length) {
      std::string Next = "-DX";
      for (int I = 0; I != Length; ++I)
        Next = Option + Dir.write(llvm::utostr(I), Next + " " + Next);
      return Next;
    };
    EXPECT_THAT(job({Chain(5)}).ClangFlags, Contains("-DX").Times(32));
    EXPECT_THAT(errorFor({Chain(30)}), HasSubstr("more than 256 times"));
    EXPECT_THAT(errorFor({Option + "/dev/zero"}), HasSubstr("16 MiB"));
  }
  std::string Large = "@" + Dir.write("large", std::string(9 << 20, ' '));
  EXPECT_THAT(errorFor({Large, Large}), HasSubstr("hold more than 16 MiB"));
}

TEST(Flags, NvrtcIsNotToldOfTheVersionIdent) {
  EXPECT_THAT(valueOf(jobFromNvrtcOptions(
                          "a.cu", {"--version-ident=true", "-restrict"}))
                  .NvrtcFlags,
              ElementsAre("-restrict"));
}

} // namespace
} // namespace rure::test
