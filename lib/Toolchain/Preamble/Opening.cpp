#include "rure/Toolchain/Opening.h"

#include "Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace rure {
namespace {

bool namesNamespace(const Line &Read) {
  return (Read.startsWith({"using", "namespace"}) ||
          (Read.startsWith({"namespace"}) && Read.Words.size() > 2 &&
           Read.Words[2] == "=")) &&
         Read.Text.find(';') == Read.Text.size() - 1;
}

/// A finding may point into a macro that has a call in it, so that one must be
/// defined by the file itself.
bool definesConstant(const Line &Read) {
  return Read.startsWith({"#", "define"}) && !Read.Text.contains('(');
}

bool addsNothing(StringRef Header, bool IsFirst) {
  // assert.h has no guard, and looks at NDEBUG each time.
  return Header == "<assert.h>"
             ? IsFirst
             : llvm::is_contained(headersOfPrelude(), Header);
}

} // namespace

ArrayRef<StringRef> headersOfPrelude() {
  static constexpr StringRef Headers[] = {"<assert.h>",
                                          "<climits>",
                                          "<cmath>",
                                          "<cstdlib>",
                                          "<ctype.h>",
                                          "<cuda_runtime.h>",
                                          "<cuda_runtime_api.h>",
                                          "<limits.h>",
                                          "<math.h>",
                                          "<new>",
                                          "<stdio.h>",
                                          "<stdlib.h>",
                                          "<string.h>",
                                          "<time.h>"};
  return Headers;
}

Opening readOpening(StringRef Text) {
  Opening Found;
  LineReader Lines(Text);
  std::string Pending;
  bool IsShareable = true;
  for (Line Read = Lines.read(); Read.startsWith({"#"}) || namesNamespace(Read);
       Read = Lines.read()) {
    std::optional<StringRef> Header = Read.header();
    if (!Header) {
      // A preamble would not pass a line's new number on.
      if (Read.startsWith({"#", "line"}) ||
          (Read.Words.size() > 1 && llvm::isDigit(Read.Words[1].front())))
        break;
      IsShareable &= namesNamespace(Read) || definesConstant(Read);
      Pending += (Read.Text + "\n").str();
    } else if (!addsNothing(*Header, Found.End == 0 && Pending.empty())) {
      Found.End = Lines.endOf(Read);
      if (IsShareable)
        Found.Steps.push_back(
            {std::exchange(Pending, {}), Header->str(), Found.End});
    }
  }
  return Found;
}

std::vector<std::vector<unsigned>>
sharedOpenings(ArrayRef<ArrayRef<OpeningStep>> Files) {
  auto Prefixes = [](ArrayRef<OpeningStep> File) {
    std::vector<std::string> All;
    std::string Text;
    for (const OpeningStep &Step : File)
      All.push_back(Text += Step.LinesBefore + Step.Header);
    return All;
  };
  llvm::StringMap<unsigned> Users;
  for (ArrayRef<OpeningStep> File : Files)
    for (const std::string &Prefix : Prefixes(File))
      ++Users[Prefix];

  std::vector<std::vector<unsigned>> Cuts;
  for (ArrayRef<OpeningStep> File : Files) {
    std::vector<std::string> All = Prefixes(File);
    Cuts.emplace_back();
    for (unsigned Count = 1; Count <= All.size(); ++Count)
      if (Users[All[Count - 1]] > (Count == All.size() ? 1 : Users[All[Count]]))
        Cuts.back().push_back(Count);
  }
  return Cuts;
}

} // namespace rure
