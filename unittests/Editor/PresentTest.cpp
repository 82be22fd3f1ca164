#include "Present.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace rure::editor;

namespace {

class Present : public testing::Test {
protected:
  Present() {
    Latest.IsCurrent = true;
    Latest.Found.Texts = {{"a.cu", "\nk<<<1, 1024>>>();"},
                          {"k.cuh", "void k();"}};
    QuickFix Bounds{"bound it", false, {{"k.cuh", Extent{5, 5}, "BOUNDS "}}};
    Latest.Found.Issues = {{{"a.cu", Extent{1, 2}, "too many"},
                            "rure-register-limit",
                            true,
                            {{"k.cuh", Extent{5, 6}, "declared here"}},
                            {Bounds}}};
  }
  /// As if two sources had found the same.
  Presenter presenter() const {
    return {"a.cu", {&Latest, &Latest}, Client, [](const std::string &File) {
              return "file:///" + File;
            }};
  }
  json::Array fixesOnLine(int Line) const {
    return presenter().quickFixes(lsp::Position(Line));
  }

  Analysis Latest;
  ClientTraits Client;
};

TEST_F(Present, AnUnsafeFixIsNamedAndNotPreferred) {
  Client.TakesCodeActions = true;
  json::Array Fixes = fixesOnLine(1);
  ASSERT_EQ(Fixes.size(), 1U);
  const json::Object &Fix = *Fixes[0].getAsObject();
  EXPECT_EQ(Fix.getString("title"), "Unsafe: bound it");
  EXPECT_EQ(Fix.getBoolean("isPreferred"), false);
  EXPECT_TRUE(
      Fix.getObject("edit")->getObject("changes")->get("file:///k.cuh"));
  EXPECT_TRUE(fixesOnLine(0).empty());
}

TEST_F(Present, NoFixIsOfferedAfterAnEdit) {
  Latest.IsCurrent = false;
  EXPECT_TRUE(fixesOnLine(1).empty());
  EXPECT_EQ(presenter().diagnostics().size(), 1U);
}

TEST_F(Present, APlainClientGetsCommandsAndNotesInTheMessage) {
  EXPECT_EQ(fixesOnLine(1)[0].getAsObject()->getString("command"),
            "clangd.applyFix");
  EXPECT_EQ(presenter().diagnostics()[0].getAsObject()->getString("message"),
            "too many\n\nnote: declared here");
}

} // namespace
