#include "rure/Commands/Commands.h"

#include "FakeToolkit.h"

#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"

namespace rure::test {
namespace {
using namespace testing;
namespace json = llvm::json;

class Database : public Test {
protected:
  Database() { writeToolkit(Dir, "kit"); }

  void add(const std::string &File, const std::string &Command) {
    Dir.write(File);
    Entries.push_back(json::Object{{"directory", Dir.path("build")},
                                   {"file", "../" + File},
                                   {"command", Command + " ../" + File}});
  }
  DatabaseJobs read(std::vector<std::string> Files = {}) {
    Dir.write(
        "build/compile_commands.json",
        llvm::formatv("\xEF\xBB\xBF{0}", json::Value(json::Array(Entries)))
            .str());
    for (std::string &File : Files)
      File = Dir.path(File);
    return valueOf(jobsFromDatabase(Dir.path("build"), Files));
  }
  auto isFor(const std::string &File) {
    return Field(&CompileJob::File, Dir.path(File));
  }

  CompileJob jobOf(const std::string &Command, const char *File = "a.cu") {
    Entries.clear();
    add(File, Command);
    DatabaseJobs Read = read();
    EXPECT_THAT(Read.Jobs, SizeIs(1))
        << Command << (Read.Unread.empty() ? "" : ": " + Read.Unread[0].Cause);
    return Read.Jobs.empty() ? CompileJob() : Read.Jobs[0];
  }

  TestDirectory Dir;
  json::Array Entries;
};

TEST_F(Database, ReadsWhatCMakeWritesForNvcc) {
  Dir.write("build/includes.rsp", "-I../inc");
  add("a.cu", "sccache ../kit/bin/nvcc -forward-unknown-to-host-compiler "
              "-ccbin=g++ -DS=\\\"s\\\" --options-file includes.rsp -O3 -Wall "
              "-pthread \"--generate-code=arch=compute_80,code=[sm_80]\" "
              "-MD -MT a.o -MF a.d -x cu -c -o o/a.o");
  DatabaseJobs Read = read();
  ASSERT_THAT(Read.Jobs, ElementsAre(isFor("a.cu")));
  const CompileJob &Job = Read.Jobs[0];
  EXPECT_EQ(Job.BuiltBy, CompilerKind::Nvcc);
  EXPECT_EQ(Job.Directory, Dir.path("build"));
  EXPECT_EQ(Job.ToolkitRoot, Dir.path("kit"));
  EXPECT_EQ(Job.ObjectFile, Dir.path("build/o/a.o"));
  EXPECT_THAT(Job.Targets, ElementsAre(BuildTarget{{80}, {80}, true}));
  EXPECT_THAT(Job.ClangFlags, ElementsAre("-pthread", "-DS=\"s\"", "-I../inc",
                                          testing::StartsWith("-std=gnu++")));
  EXPECT_THAT(Job.NvccFlags,
              ElementsAre("-forward-unknown-to-host-compiler", "-ccbin=g++",
                          R"(-DS=\"s\")", "-I../inc", "-O3", "-pthread"));
}

TEST_F(Database, UsesEachCompilersDefaults) {
  add("a.cu", "env CC=/usr/bin/clang ../kit/bin/nvcc -c");
  add("b.cu", "ccache clang++-22 --offload-arch=sm_80 -c");
  DatabaseJobs Read = read();
  ASSERT_THAT(Read.Jobs, SizeIs(2));
  EXPECT_THAT(Read.Jobs[0].Targets,
              ElementsAre(BuildTarget{{52}, {52}, true},
                          BuildTarget{{52}, {52}, false}));
  EXPECT_EQ(Read.Jobs[1].BuiltBy, CompilerKind::Clang);
  EXPECT_THAT(Read.Jobs[1].ClangFlags, ElementsAre("-O0"));
}

TEST_F(Database, LeavesOutAllThatIsNoCudaCompile) {
  add("a.cu", "nvcc -arch=sm_80 -c");
  add("a.cu", "nvcc -arch=sm_80 -c");
  add("a.cu", "gcc -D__CUDACC__ -E -x c++");
  add("a.cu", "clang -cc1 -x cuda");
  add("a.cu", "nvcc -arch=sm_80 -M");
  add("a.o", "nvcc -arch=sm_80 -dlink");
  add("b.cpp", "g++ -fsome-gcc-option -c");
  add("c.cpp", "nvcc -arch=native -c");
  add("d.cpp", "nvcc -arch=sm_80 -x cu -c");
  add("e.cu", "clang++ -x hip --offload-arch=gfx90a -c");
  add("f.cu", "nvc++ -cuda -gpu=cc80 -c");
  Entries.push_back(json::Object{
      {"directory", Dir.path()}, {"file", "a.cu"}, {"command", ""}});
  DatabaseJobs Read = read();
  EXPECT_THAT(Read.Jobs, ElementsAre(isFor("a.cu"), isFor("d.cpp")));
  EXPECT_THAT(Read.Unread, IsEmpty());
  auto Since = [](const char *Words) {
    return Field(&UnreadFile::Cause, HasSubstr(Words));
  };
  EXPECT_THAT(Read.LeftOut,
              ElementsAre(Since("step"), Since("step"), Since("step"),
                          Since("link"), Since("not built as CUDA"),
                          Since("not built as CUDA"), Since("HIP"),
                          Since("nvc++"), Since("phony")));
  EXPECT_TRUE(Read.LeavesOutCuda);
}

TEST_F(Database, SeesThroughLaunchers) {
  for (std::string Launcher :
       {"cmake -E env A=1", "nice -n 10", "/usr/bin/env -u CC A=b/c ccache",
        "timeout -k 5 60 taskset -c 0-3", "A=1 my-launcher", "cd ../build &&",
        "cd ../build;", "g++ -c gen.cpp &&", "nvcc -M ../a.cu &&",
        "ctest --launch --source ../a.cu --language CUDA --"}) {
    CompileJob Job = jobOf(Launcher + " nvcc -arch=sm_80 -I hip -c");
    EXPECT_EQ(Job.BuiltBy, CompilerKind::Nvcc) << Launcher;
    EXPECT_THAT(Job.NvccFlags, ElementsAre("-Ihip")) << Launcher;
    EXPECT_EQ(Job.Directory, Dir.path("build")) << Launcher;
  }
  EXPECT_EQ(jobOf("env -C .. nvcc -c").Directory, Dir.path());
  EXPECT_THAT(
      jobOf("bash -ec 'set -x; nvcc -DA -c ../a.cu 2> log && touch -d x y'")
          .NvccFlags,
      ElementsAre("-DA"));
  EXPECT_FALSE(jobOf("mycc -I clang --offload-arch=sm_80 -c").BuiltBy);
}

TEST_F(Database, ReadsTheVariablesOfAnEntry) {
  ScopedVariable Ours("NVCC_APPEND_FLAGS", "-DOURS");
  EXPECT_THAT(
      jobOf("env NVCC_APPEND_FLAGS=-maxrregcount=64 nvcc -c").PtxasFlags,
      ElementsAre("-maxrregcount=64"));
  EXPECT_THAT(jobOf("env CPATH=x nvcc -c").NvccFlags,
              ElementsAre("-Ix", "-DOURS"));
  EXPECT_THAT(jobOf("env -i nvcc -c").NvccFlags, IsEmpty());
  EXPECT_THAT(jobOf("cmake -E env --unset=NVCC_APPEND_FLAGS nvcc -c").NvccFlags,
              IsEmpty());
}

TEST_F(Database, ReadsNvccWrapper) {
  CompileJob Job = jobOf("/gone/nvcc_wrapper -extended-lambda -arch=sm_80 "
                         "-std=gnu++17 '-DF=f(1,2)' -iquote q -fopenmp -c",
                         "k.cpp");
  EXPECT_EQ(Job.BuiltBy, CompilerKind::Nvcc);
  EXPECT_THAT(Job.ClangFlags,
              IsSupersetOf({"-DF=f(1,2)", "-iquote", "q", "-D_OPENMP=201511"}));
  EXPECT_THAT(Job.IgnoredOptions, IsEmpty());
}

TEST_F(Database, LeavesOutOptionsThatTheCompilerLacks) {
  for (std::string Option : {"-fnewer memcheck", "--newer=1", "-std=c++47"})
    for (std::string Start :
         {"nvcc ", "nvcc -forward-unknown-to-host-compiler "}) {
      CompileJob Job = jobOf(Start + Option + " -maxrregcount=40 -c");
      EXPECT_THAT(Job.IgnoredOptions, ElementsAre(Option)) << Start;
      EXPECT_THAT(Job.PtxasFlags, ElementsAre("-maxrregcount=40"));
    }
  EXPECT_THAT(jobOf("clang++ -fnewer -c").IgnoredOptions,
              ElementsAre("-fnewer"));
  // Not in our table, and known to nvcc.
  CompileJob Job = jobOf("nvcc --jump-table-density 5 --version-ident true -c");
  EXPECT_THAT(Job.IgnoredOptions, IsEmpty());
  EXPECT_THAT(Job.NvccFlags, ElementsAre("--jump-table-density", "5"));
}

TEST_F(Database, WorksWithoutTheCompilersThatItNames) {
  CompileJob Job = jobOf("/gone/nvcc -ccbin /gone/g++ -arch=sm_80 -c");
  EXPECT_THAT(Job.Targets, SizeIs(2));
  EXPECT_THAT(Job.Remarks,
              ElementsAre(HasSubstr("/gone/nvcc"), HasSubstr("/gone/g++")));
  std::string Clang = "/gone/clang++ --offload-arch=sm_80 -c";
  EXPECT_THAT(jobOf(Clang).PtxasFlags, ElementsAre("-O0"));
  EXPECT_THAT(jobOf(Clang + " -Xarch_device -O3").PtxasFlags, IsEmpty());
  EXPECT_THAT(jobOf(Clang + " -Xarch_host -O3").PtxasFlags, ElementsAre("-O0"));
}

TEST_F(Database, AsksOnceForEachSetOfFlags) {
  Dir.script("kit/bin/nvcc", "echo >> " + Dir.path("runs"));
  for (std::string Name : {"a", "b", "c"})
    add(Name + ".cu",
        "../kit/bin/nvcc -c -D" + Name + " -I" + Name + " -o " + Name + ".o");
  add("d.cu", "../kit/bin/nvcc -c -G");
  read({"a.cu", "b.cu", "c.cu"});
  EXPECT_EQ(Dir.read("runs"), "\n");
  read();
  EXPECT_EQ(Dir.read("runs"), "\n\n");
}

TEST_F(Database, RunsOnlyCompilersAndLeavesTheBuildAlone) {
  for (std::string Name : {"clang-format", "gcc-ar", "run-clang-tidy.py"}) {
    Dir.script("build/" + Name, "touch " + Dir.path("ran"));
    add(Name + ".cu", "./" + Name + " --offload-arch=sm_80 -c");
  }
  std::string Out = Dir.path("build/out");
  add("a.cu",
      "nvcc -arch=sm_80 -c -o out.o -MD -MF out.d --keep --time out.csv "
      "-Xcompiler -Bbin,-time=out.t,-MD,-MF,out.e,-fstack-usage");
  add("b.cu", "clang++-22 --offload-arch=sm_80 -c -o " + Out + " -MJ " + Out);
  add("c.cpp", "g++ -c -Wp,-MD," + Out + " -time=" + Out + " --output=" + Out);
  Dir.write("c.cpp", "cudaLaunchKernel");
  Dir.write("build/compile_commands.json");
  std::vector<std::string> Before = Dir.list();
  DatabaseJobs Read = read();
  EXPECT_THAT(Read.Jobs, SizeIs(5));
  EXPECT_THAT(Read.HostJobs, SizeIs(1));
  EXPECT_EQ(Dir.list(), Before);
}

TEST_F(Database, ABadEntryCostsOnlyItsFile) {
  add("a.cu", "nvcc -arch=sm_80 -rdc=yes -c");
  add("b.cu", "nvcc -arch=sm_80 -c");
  (*Entries.back().getAsObject())["extra"] = 1;
  add("c.cu", "nvcc --options-file gone.rsp -c");
  Entries.push_back(json::Object{{"file", "d.cu"}});
  Entries.push_back(7);
  DatabaseJobs Read = read();
  EXPECT_THAT(Read.Jobs, ElementsAre(isFor("b.cu")));
  auto Says = [](const char *Words) {
    return Field(&UnreadFile::Cause, HasSubstr(Words));
  };
  EXPECT_THAT(Read.Unread, ElementsAre(Says("entry 5"), Says("refuses"),
                                       Says("gone.rsp"), Says("malformed")));
  EXPECT_THAT(read({"b.cu"}).Unread, IsEmpty());
}

TEST_F(Database, AHeaderBorrowsTheNearestFlags) {
  add("x/one.cu", "nvcc -arch=sm_80 -DONE -c -o one.o");
  add("y/two.cu", "nvcc -arch=sm_80 -DTWO -c -o two.o");
  add("z.cpp", "g++ -c");
  for (const char *Name : {"y/one.cuh", "y/deep/other.cuh", "new.cu"})
    Dir.write(Name);
  DatabaseJobs Read =
      read({"y/one.cuh", "y/deep/other.cuh", "new.cu", "z.cpp", "gone.cuh"});
  ASSERT_THAT(Read.Jobs,
              ElementsAre(isFor("y/one.cuh"), isFor("y/deep/other.cuh"),
                          isFor("new.cu")));
  EXPECT_EQ(Read.Jobs[2].BorrowedFrom, Dir.path("x/one.cu"));
  EXPECT_THAT(Read.Jobs[0].ClangFlags, Contains("-DONE"));
  EXPECT_THAT(Read.Jobs[1].ClangFlags, Contains("-DTWO"));
  EXPECT_EQ(Read.Jobs[0].ObjectFile, "");
  ASSERT_THAT(Read.Unread, SizeIs(2));
  EXPECT_THAT(Read.Unread[0].Cause, EndsWith("as CUDA"));
  EXPECT_EQ(Read.Unread[1].Cause, "no such file");
}

TEST_F(Database, ReadsUtf16) {
  auto Write = [&](const char *Name, std::string Text) {
    std::string Wide = "\xFF\xFE";
    for (char C : Text + "\r\n")
      Wide += {C, '\0'};
    return Dir.write(Name, Wide);
  };
  Write("flags.rsp", "-DWIDE");
  std::string File = Write("db.json", R"([{"directory": ".", "file": "a.cu",
      "command": "nvcc -optf flags.rsp -c a.cu"}])");
  EXPECT_THAT(
      valueOf(jobsFromDatabase(File, {})).Jobs,
      ElementsAre(Field(&CompileJob::NvccFlags, ElementsAre("-DWIDE"))));
}

TEST_F(Database, RefusesAUselessDatabase) {
  auto ErrorFor = [&](const char *Text) {
    return errorOf(jobsFromDatabase(Dir.write("db.json", Text), {}));
  };
  EXPECT_THAT(errorOf(jobsFromDatabase(Dir.path(), {})),
              HasSubstr("cannot read"));
  EXPECT_THAT(ErrorFor("[{"), HasSubstr("not valid JSON"));
  EXPECT_THAT(ErrorFor("{}"), HasSubstr("not a list"));
  EXPECT_THAT(ErrorFor(std::string(100000, '[').c_str()), HasSubstr("64"));
}

} // namespace
} // namespace rure::test
