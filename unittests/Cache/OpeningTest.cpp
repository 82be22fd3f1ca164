#include "TestFiles.h"
#include "rure/Toolchain/Includes.h"

#include "gmock/gmock.h"

namespace rure::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Optional;

std::vector<std::string> stepsOf(llvm::StringRef Text) {
  std::vector<std::string> Steps;
  for (const OpeningStep &Step : readOpening(Text).Steps)
    Steps.push_back(Step.LinesBefore + Step.Header);
  return Steps;
}

TEST(Opening, LeavesOutCommentsAndWhatThePreludeHas) {
  EXPECT_THAT(
      stepsOf("\xEF\xBB\xBF/* #include <no> */\r\n#include <assert.h>\r\n"
              " # include <a/b.h> // why\r\n#include <stdio.h>\n"
              "#define NDEBUG\n#include <assert.h>\n"
              "namespace x = y;\n#include \"c.h\"\nint X;\n#include <d>\n"),
      ElementsAre("<a/b.h>", "#define NDEBUG\n<assert.h>",
                  "namespace x = y;\n\"c.h\""));
}

TEST(Opening, SharesNothingAfterAConditionOrAMacroWithACall) {
  for (std::string First : {"#ifdef X\n", "#define GO k<<<1, 1>>>()\n"}) {
    std::string Text = First + "#include <a>";
    EXPECT_THAT(stepsOf(Text), IsEmpty());
    EXPECT_EQ(readOpening(Text + "\n#define LATER 1\n").End, Text.size());
  }
  EXPECT_EQ(readOpening("#line 7\n#include <a>\n").End, 0U);
}

TEST(Opening, IsSharedUpToWhereFilesPart) {
  EXPECT_THAT(
      sharedOpenings(
          {readOpening("#include <a>\n#include <b>\n#include <c>").Steps,
           readOpening("#include <a>\n#include <b>").Steps,
           readOpening("#include <a>\n#include <c>").Steps,
           readOpening("#include <b>").Steps}),
      ElementsAre(ElementsAre(1, 2), ElementsAre(1, 2), ElementsAre(1),
                  IsEmpty()));
}

class Includes : public testing::Test {
protected:
  std::vector<std::string> headers(std::vector<OpeningStep> Opening::*Which,
                                   llvm::StringRef Text) {
    Opening Found =
        Reader.opening(Dir.write("src/main.cu", Text), Text, Folders);
    std::vector<std::string> Names;
    for (const OpeningStep &Step : Found.*Which)
      Names.push_back(Step.Header);
    return Names;
  }
  std::string quoted(llvm::StringRef Name) {
    return '"' + Dir.path(Name) + '"';
  }

  TestFolder Dir;
  HeaderFolders Folders{{}, {Dir.path("include")}, {}};
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
      llvm::vfs::getRealFileSystem();
  IncludeReader Reader{*Disk, [](llvm::StringRef) { return std::nullopt; }};
};

TEST_F(Includes, ListTheLibrariesThatNoConditionGoverns) {
  Dir.write("include/own.h", "#ifndef OWN\n#define OWN\nint X;\n"
                             "#include <cooperative_groups.h>\n"
                             "#if A\n#include <map>\n#endif\n#endif\n");
  Dir.write("include/string", "");
  EXPECT_THAT(headers(&Opening::Libraries,
                      "#include <vector>\n#include <string>\nint Y;\n"
                      "#include <own.h>\n"),
              ElementsAre("<cooperative_groups.h>", "<vector>"));
}

TEST_F(Includes, BeginWithWhatTheFirstHeaderOpensWith) {
  Dir.write("include/base.h", "#ifndef BASE\n#define BASE\n#endif\n");
  Dir.write("common.cuh", "#pragma once\n#include <base.h>\n");
  Dir.write("src/own.cuh", "// no guard\n#include \"../common.cuh\"\n");
  EXPECT_THAT(
      headers(&Opening::Steps, "#include \"own.cuh\"\n#include <map>\n"),
      ElementsAre("<base.h>", quoted("common.cuh"), quoted("src/own.cuh"),
                  "<map>"));
}

TEST_F(Includes, StopAtAGuardThatLeavesPartOfItsHeaderOpen) {
  for (std::string Rest : {"#else\n#endif\n", "#endif\nint X;\n"}) {
    std::string Name = std::to_string(Rest.size()) + Rest.substr(2, 1) + ".h";
    Dir.write("include/" + Name, "#ifndef G\n#define G\n" + Rest);
    Dir.write("include/own" + Name, "#pragma once\n#include <" + Name + ">\n");
    EXPECT_THAT(headers(&Opening::Steps, "#include <own" + Name + ">\n"),
                ElementsAre("<own" + Name + ">"));
  }
}

TEST_F(Includes, NameEveryHeaderOrNone) {
  std::string Header = Dir.write("include/rare.h");
  std::string Source = Dir.write(
      "a.cu", "#if RARE\n#include <rare.h>\n#endif\n#include <map>\n");
  EXPECT_THAT(Reader.everyHeader(Source, Folders),
              Optional(ElementsAre(Source, Header)));
  EXPECT_FALSE(
      Reader.everyHeader(Dir.write("b.cu", "#include NAME\n"), Folders));
  EXPECT_FALSE(Reader.everyHeader(
      Dir.write("c.cu", "#if RARE\n#include \"gone.h\"\n#endif\n"), Folders));
}

} // namespace
} // namespace rure::test
