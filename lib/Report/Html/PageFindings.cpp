#include "../Plan/Fields.h"
#include "PageData.h"

#include "rure/Support/Input.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace rure::fields;

namespace rure {
namespace {

/// Generated code can have lines of megabytes.
constexpr size_t LongestLine = 400;

class SourceLines {
public:
  /// Both are empty for a file that cannot be read.
  ArrayRef<StringRef> of(const std::string &Path) { return load(Path).Lines; }
  StringRef bytesOf(const std::string &Path) {
    const File &Source = load(Path);
    return Source.Buffer ? Source.Buffer->getBuffer() : "";
  }

private:
  struct File {
    std::unique_ptr<MemoryBuffer> Buffer;
    SmallVector<StringRef, 0> Lines;
  };

  const File &load(const std::string &Path) {
    auto [Entry, IsNew] = Files.try_emplace(Path);
    File &Source = Entry->second;
    if (IsNew)
      if (auto Buffer = expectedToOptional(readFile(Path, SourceLimit))) {
        Source.Buffer = std::move(*Buffer);
        StringRef Text = withoutBOM(Source.Buffer->getBuffer());
        Text.consume_back("\n");
        Text.split(Source.Lines, '\n');
      }
    return Source;
  }

  StringMap<File> Files;
};

json::Array linesOf(StringRef Text) {
  json::Array Lines;
  for (StringRef Line : split(withoutBOM(Text), '\n'))
    Lines.push_back(text(Line.rtrim('\r')));
  return Lines;
}

/// The whole lines that the first of \p Edits touches, before and after all the
/// edits to those lines. Returns the other edits.
ArrayRef<Edit> writeHunk(json::OStream &J, StringRef Text,
                         ArrayRef<Edit> Edits) {
  const Edit &First = Edits.front();
  size_t Begin = Text.rfind('\n', First.Offset) + 1, End = First.Offset;
  size_t Copied = Begin;
  std::string After;
  for (; !Edits.empty() && Edits.front().File == First.File &&
         Edits.front().Offset <= End;
       Edits = Edits.drop_front()) {
    After += Text.slice(Copied, Edits.front().Offset);
    After += Edits.front().Text;
    Copied = Edits.front().Offset + Edits.front().Length;
    End = std::max(Copied, std::min(Text.find('\n', Copied), Text.size()));
  }
  After += Text.slice(Copied, End);
  J.object([&] {
    J.attribute("file", text(displayPath(First.File)));
    J.attribute("line", Text.take_front(Begin).count('\n') + 1);
    J.attribute("isUtf8", json::isUTF8(After));
    J.attribute("before", linesOf(Text.slice(Begin, End)));
    J.attribute("after", linesOf(After));
  });
  return Edits;
}

void writeFix(json::OStream &J, SourceLines &Sources, const Fix &Offered) {
  J.attribute("label", Offered.Safe ? "fix" : "unsafe fix");
  J.attribute("location", text(locationText(Offered.Description.Where)));
  J.attribute("message", text(Offered.Description.Message));
  std::vector<Edit> Sorted = Offered.Edits;
  sort(Sorted);
  J.attributeArray("hunks", [&] {
    for (ArrayRef<Edit> Left = Sorted; !Left.empty();)
      Left = writeHunk(J, Sources.bytesOf(Left.front().File), Left);
  });
}

void writeMessage(json::OStream &J, SourceLines &Sources, const Location &Where,
                  StringRef Message, unsigned Context) {
  J.attribute("location", text(locationText(Where)));
  J.attribute("message", text(Message));
  J.attribute("line", Where.Line);
  J.attributeArray("source", [&] {
    if (Where.Line == 0)
      return;
    ArrayRef<StringRef> Lines = Sources.of(Where.File);
    size_t First = Where.Line - std::min(Context, Where.Line - 1);
    size_t Last = std::min(size_t{Where.Line} + Context, Lines.size());
    for (size_t Number = First; Number <= Last; ++Number) {
      StringRef Line = Lines[Number - 1].rtrim();
      J.value({Number, text(Line.take_front(LongestLine).str() +
                            (Line.size() > LongestLine ? "..." : ""))});
    }
  });
}

} // namespace

void writePageFindings(json::OStream &J, ArrayRef<Finding> Findings) {
  SourceLines Sources;
  auto WriteNote = [&](const Note &Said) {
    J.object([&] {
      J.attribute("label", "note");
      writeMessage(J, Sources, Said.Where, Said.Message, 0);
    });
  };
  J.array([&] {
    for (const Finding &Found : Findings)
      J.object([&] {
        J.attribute("label",
                    Found.Level == Severity::Error ? "error" : "warning");
        J.attribute("check", Found.Check);
        J.attribute("archs", json::Array(map_range(
                                 Found.Archs, std::mem_fn(&Target::name))));
        writeMessage(J, Sources, Found.Where, Found.Message, 2);
        J.attributeArray("notes", [&] {
          for (const Note &Said : Found.Notes)
            if (std::ranges::count(Found.Fixes, Said, &Fix::Description) == 0)
              WriteNote(Said);
        });
        J.attributeArray("fixes", [&] {
          for (const Fix &Offered : Found.Fixes)
            J.object([&] { writeFix(J, Sources, Offered); });
        });
      });
  });
}

} // namespace rure
