#include "SourceIndex.h"

#include "rure/Commands/SearchPath.h"
#include "rure/Support/Paths.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace rure {

bool endsStatement(StringRef Token) {
  return Token == ";" || Token == "{" || Token == "}";
}

bool TopLevel::contains(StringRef Text) const {
  return std::ranges::find(Tokens, Text, &SourceToken::Text) != Tokens.end();
}

ArrayRef<SourceToken> Mention::statement() const {
  ArrayRef<SourceToken> Tokens = In->Tokens;
  size_t First = Index;
  while (First != 0 && !endsStatement(Tokens[First - 1].Text))
    --First;
  return Tokens.drop_front(First).take_until(
      [](const SourceToken &Each) { return endsStatement(Each.Text); });
}

std::string Mention::location() const {
  StringRef Text = In->File->Text;
  return formatv("{0}:{1}", sys::path::filename(In->File->Path),
                 Text.take_front((*this)[0].data() - Text.data()).count('\n') +
                     1);
}

SourceIndex::SourceIndex(ArrayRef<const CompileJob *> Jobs, SourceReader Read) {
  std::vector<StringRef> Seeds;
  for (const CompileJob *Job : Jobs) {
    readJob(*Job, Read);
    StringRef Before;
    for (StringRef Flag : Job->ClangFlags)
      if (std::exchange(Before, Flag) == "-D" || Flag.consume_front("-D"))
        Seeds.push_back(Flag.split('=').first);
  }

  for (IndexedFile &File : make_second_range(Files))
    for (TopLevel &Each : File.Declarations) {
      for (StringRef Name : Each.Names)
        Declared[Name].push_back(&Each);
      for (auto [Index, Token] : enumerate(Each.Tokens))
        if (clang::isValidAsciiIdentifier(Token.Text))
          Mentions[Token.Text].push_back({&Each, Index});
    }
  if (is_contained(Seeds, "NDEBUG") || Declared.contains("NDEBUG"))
    Seeds.push_back("assert");
  findVarying(std::move(Seeds));
}

void SourceIndex::readJob(const CompileJob &Job, SourceReader Read) {
  SearchPath Search = searchPathOf(Job).usersOnly();
  // A file is conditional in this job if no chain of unconditional includes
  // reaches it, so those are followed first.
  std::vector<std::string> Always = pathsAfter("-include", Job), Sometimes;
  Always.push_back(Job.File);
  StringSet<> Seen;
  while (!Always.empty() || !Sometimes.empty()) {
    bool IsConditional = Always.empty();
    std::vector<std::string> &Queue = IsConditional ? Sometimes : Always;
    std::string Path = realPath(Queue.back());
    Queue.pop_back();
    if (!Seen.insert(Path).second)
      continue;
    auto [Known, IsNew] = Files.try_emplace(Path);
    IndexedFile &File = Known->second;
    if (IsNew) {
      File.Path = Path;
      File.Text = Read(Path).value_or("");
      splitSource(File);
    }
    File.IsConditional |= IsConditional;

    std::vector<std::string> Directories = {sys::path::parent_path(Path).str()};
    append_range(Directories,
                 concat<std::string>(Search.Quoted, Search.Angled));
    for (const IndexedFile::Include &Header : File.Includes) {
      IncludesHip |= Header.Name.starts_with("hip/");
      for (const std::string &Directory : Directories) {
        SmallString<256> Candidate(Header.Name);
        sys::path::make_absolute(Directory, Candidate);
        if (!sys::fs::is_regular_file(Candidate))
          continue;
        (IsConditional || Header.IsConditional ? Sometimes : Always)
            .emplace_back(Candidate);
        break;
      }
    }
  }
}

/// A global variable that any function may assign to.
static bool isAssignable(const TopLevel *Declaration) {
  return !Declaration->IsMacro && Declaration->Tokens.back().Text == ";" &&
         none_of(ArrayRef<StringRef>({"class", "const", "constexpr", "enum",
                                      "struct", "template", "typedef", "using",
                                      "void"}),
                 [&](StringRef Word) { return Declaration->contains(Word); });
}

void SourceIndex::findVarying(std::vector<StringRef> Pending) {
  StringSet<> Seen;
  auto Mark = [&](const TopLevel &Declaration) {
    if (std::exchange(const_cast<TopLevel &>(Declaration).Varies, true))
      return;
    append_range(Pending, Declaration.Names);
    for (const SourceToken &Token : Declaration.Tokens)
      if (Seen.insert(Token.Text).second &&
          any_of(declarationsOf(Token.Text), isAssignable))
        Pending.push_back(Token.Text);
  };
  for (const IndexedFile &File : make_second_range(Files))
    for (const TopLevel &Each : File.Declarations)
      if (File.IsConditional ||
          any_of(Each.Tokens, std::mem_fn(&SourceToken::IsConditional)))
        Mark(Each);
  while (!Pending.empty()) {
    StringRef Name = Pending.back();
    Pending.pop_back();
    if (Varying.insert(Name).second)
      for (const Mention &Use : mentionsOf(Name))
        Mark(*Use.In);
  }
}

std::optional<Mention> SourceIndex::find(const Edit &Change) const {
  auto File = Files.find(Change.File);
  if (File == Files.end())
    return std::nullopt;
  const char *At = File->second.Text.data() + Change.Offset;
  std::optional<Mention> Found;
  for (const TopLevel &Each : File->second.Declarations)
    for (auto [Index, Token] : enumerate(Each.Tokens)) {
      if (Token.Text.begin() == At)
        return Mention{&Each, Index};
      if (Token.Text.end() == At)
        Found = {&Each, Index};
    }
  return Found;
}

ArrayRef<Mention> SourceIndex::mentionsOf(StringRef Name) const {
  auto Found = Mentions.find(Name);
  if (Found == Mentions.end())
    return {};
  return Found->second;
}

ArrayRef<const TopLevel *> SourceIndex::declarationsOf(StringRef Name) const {
  auto Found = Declared.find(Name);
  if (Found == Declared.end())
    return {};
  return Found->second;
}

bool SourceIndex::isInVaryingMacro(Mention Name) const {
  return any_of(Name.statement(), [&](const SourceToken &Each) {
    return varies(Each.Text) &&
           any_of(declarationsOf(Each.Text), std::mem_fn(&TopLevel::IsMacro));
  });
}

bool SourceIndex::isInDirective(StringRef Name) const {
  return any_of(make_second_range(Files), [&](const IndexedFile &File) {
    return is_contained(File.InDirectives, Name);
  });
}

bool SourceIndex::mayExpandTo(StringRef Name, ArrayRef<StringRef> Words) const {
  SetVector<StringRef> Reached;
  Reached.insert(Name);
  for (size_t I = 0; I != Reached.size(); ++I)
    for (const TopLevel *Each : declarationsOf(Reached[I]))
      if (Each->IsMacro)
        for (const SourceToken &Token : Each->Tokens)
          Reached.insert(Token.Text);
  return any_of(Words, [&](StringRef Word) { return Reached.contains(Word); });
}

const TopLevel *SourceIndex::varyingCaller(const TopLevel &Start) const {
  SetVector<const TopLevel *> Reached;
  Reached.insert(&Start);
  for (size_t I = 0; I != Reached.size(); ++I) {
    const TopLevel *Next = Reached[I];
    if (Next->Varies)
      return Next;
    for (StringRef Name : Next->Names)
      if (Name != "main")
        for (const Mention &Use : mentionsOf(Name))
          Reached.insert(Use.In);
  }
  return nullptr;
}

} // namespace rure
