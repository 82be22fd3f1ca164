#include "Chain.h"

#include "rure/Toolchain/Dialect.h"
#include "rure/Toolchain/Includes.h"

#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace rure {
namespace {

/// Without what is particular to one file, so that its neighbours get the same.
Digest digestOfOptions(CompilerInvocation Options, Digest Maker) {
  auto &Folders = Options.getHeaderSearchOpts().UserEntries;
  erase_if(Folders, [](auto &Each) {
    return Each.Group == frontend::Angled && sys::path::is_absolute(Each.Path);
  });
  const PreprocessorOptions &Macros = Options.getPreprocessorOpts();
  auto IsAbsolute = [](StringRef Path) { return sys::path::is_absolute(Path); };
  if (all_of(Folders, [&](auto &Each) { return IsAbsolute(Each.Path); }) &&
      all_of(Macros.Includes, IsAbsolute) &&
      all_of(Macros.MacroIncludes, IsAbsolute))
    Options.getFileSystemOpts().WorkingDir.clear();
  Options.getFrontendOpts().Inputs.clear();
  Options.getFrontendOpts().OutputFile.clear();
  Options.getLangOpts().CUID.clear();
  CodeGenOptions &Code = Options.getCodeGenOpts();
  Code.resetNonModularOptions("");
  Code.MainFileName = Code.DebugCompilationDir = Code.CoverageCompilationDir =
      "";
  return digestOf(serialize(std::pair(Maker, Options.getCC1CommandLine())));
}

StringSet<> filesReadBy(ArrayRef<Link> Links) {
  StringSet<> Paths;
  for (const Link &Each : Links)
    for (const FileState &Seen : Each.Read)
      if (Seen.Contents)
        Paths.insert(Seen.realPath());
  return Paths;
}

/// Links name one another by these paths, so the store can move.
std::string pathOfLink(size_t Index) {
  return formatv("{0}/{1}.pch", DialectDir, Index);
}

} // namespace

void PreambleChain::attachTo(CompilerInstance &Compiler, SourceRoles &Roles) {
  Plain = &Compiler.getInvocation();
  Base = digestOfOptions(*Plain, Options.Maker);
  if (!Plain->getPreprocessorOpts().ImplicitPCHInclude.empty() ||
      !readMainFile() ||
      !add(pieceOf({}, /*IsLibraries=*/false), /*MayCompile=*/true))
    return;
  Opening Start = readOpeningInFull();
  if (Options.HoistsLibraries) {
    addSteps(Start.Libraries, /*IsLibraries=*/true, Options.SharedLibraries,
             /*WantsAll=*/false);
    if (Options.Own && Links.size() == 1)
      addSteps(Start.Libraries, /*IsLibraries=*/true, {}, /*WantsAll=*/true);
  }
  addOpening(Start);
  if (any_of(Links, [](const Link &Each) { return Each.Order.Mattered; })) {
    Links.resize(1);
    Bytes.erase(Bytes.begin() + 1, Bytes.end());
    Base = *Links.front().Bytes;
    addOpening(Start);
  }

  for (const Link &Each : Links)
    for (const FileState &Seen : Each.Read)
      Files.Log->add(Seen);
  startFromLinks(Compiler.getInvocation(), Files, Covered);
  // Or the file's own link would put its short copy in the file's place.
  Compiler.getPreprocessorOpts().addRemappedFile(MainFile, MainText.get());
  restoreLinks(Compiler, Links, Roles);
  auditOrder(Compiler, orderSoFar(), Order);
}

std::optional<std::string> PreambleChain::overlayOf(StringRef Path) const {
  for (const auto &[File, Text] : Overlays)
    if (sys::fs::equivalent(File, Path))
      return Text->getBuffer().str();
  return std::nullopt;
}

bool PreambleChain::readMainFile() {
  MainFile = Plain->getFrontendOpts().Inputs.front().getFile();
  if (std::optional<std::string> Text = overlayOf(MainFile))
    MainText = MemoryBuffer::getMemBufferCopy(*Text, MainFile);
  else if (auto Saved = Files.All->getBufferForFile(MainFile))
    MainText = std::move(*Saved);
  return MainText != nullptr;
}

Opening PreambleChain::readOpeningInFull() {
  IncludeReader Reader(*Files.All,
                       [&](StringRef Path) { return overlayOf(Path); });
  Opening Start = Reader.opening(MainFile, MainText->getBuffer(),
                                 foldersOf(Plain->getHeaderSearchOpts()));
  if (any_of(Start.Guards, [&](StringRef Guard) {
        return Links.front().Order.mayHold(Guard);
      }))
    erase_if(Start.Steps,
             [](const OpeningStep &Step) { return Step.End == 0; });
  return Start;
}

PreambleChain::Piece PreambleChain::pieceOf(ArrayRef<OpeningStep> Steps,
                                            bool IsLibraries) {
  Piece Shared{
      (EmptyDir + (IsLibraries ? "/libraries.cu" : "/shared.cu")).str(), "", 0,
      IsLibraries};
  for (const OpeningStep &Step : Steps)
    Shared.Text += Step.LinesBefore + "#include " + Step.Header + "\n";
  return Shared;
}

/// Takes the longest links that exist, and makes those that end where
/// \p Wanted says. Returns how many of the steps they cover.
unsigned PreambleChain::addSteps(ArrayRef<OpeningStep> Steps, bool IsLibraries,
                                 std::vector<unsigned> Wanted, bool WantsAll) {
  if (WantsAll)
    Wanted.push_back(Steps.size());
  unsigned Done = 0;
  while (Done != Steps.size()) {
    auto Extends = [&](unsigned End, bool MayCompile) {
      return End > Done && End <= Steps.size() &&
             add(pieceOf(Steps.slice(Done, End - Done), IsLibraries),
                 MayCompile);
    };
    unsigned End = Steps.size();
    while (End != Done && !Extends(End, /*MayCompile=*/false))
      --End;
    for (auto Next = Wanted.begin(); End == Done && Next != Wanted.end();
         ++Next)
      if (Extends(*Next, /*MayCompile=*/true))
        End = *Next;
    if (End == Done)
      break;
    Done = End;
  }
  return Done;
}

OrderSoFar PreambleChain::orderSoFar() const {
  OrderSoFar Before;
  for (const Link &Each : Links)
    Before.Links.push_back(&Each.Order);
  // The prelude reads from each of them.
  for (const auto &Folder : Plain->getHeaderSearchOpts().UserEntries)
    if (std::string Prefix = StringRef(Folder.Path).rtrim('/').str() + "/";
        !Links.empty() &&
        any_of(Links.front().SystemFiles,
               [&](StringRef File) { return File.starts_with(Prefix); }))
      Before.VendorFolders.push_back(Prefix);
  return Before;
}

void PreambleChain::addOpening(const Opening &Start) {
  ArrayRef<OpeningStep> Steps = Start.Steps;
  unsigned Done =
      addSteps(Steps, /*IsLibraries=*/false, Options.Shared, Options.Own);
  Covered = Done == 0 ? 0 : Steps[Done - 1].End;
  if (Start.End > (Steps.empty() ? 0 : Steps.back().End) &&
      add({MainFile, (MainText->getBuffer().take_front(Start.End) + "\n").str(),
           Covered},
          Options.Own))
    Covered = Start.End;
}

bool PreambleChain::add(const Piece &Next, bool MayCompile) {
  const Digest Asked =
      digestOf(serialize(std::tie(Base, Next.File, Next.Text, Next.Covered)));
  Digest Key = Asked;
  Search Result = find(Key);
  if (Result == Search::Missing && MayCompile)
    Kept.exclusively(Asked, [&] {
      // Another process may have made it meanwhile.
      if ((Result = find(Key = Asked)) != Search::Missing)
        return;
      compile(Next, Key);
      Result = find(Key = Asked);
    });
  return Result == Search::Found;
}

/// Where the -I folders answer otherwise than they did for the link that it
/// finds, it goes on to a key that holds those answers.
PreambleChain::Search PreambleChain::find(Digest &Key) {
  while (auto Record = Kept.load(Key, Store::Kind::Preamble)) {
    std::optional<Link> Found =
        expectedToOptional(deserialize<Link>(Record->Bytes));
    if (!Found)
      break;
    if (Digest Answers = answersTo(Found->Probes); Answers != Found->Answers) {
      Key = digestOf(serialize(std::pair(Key, Answers)));
      continue;
    }
    if (!Now.areUnchanged(Found->Read))
      break;
    if (!Found->Bytes || isOverlaid(*Found))
      return Search::Unusable;
    std::optional<Store::Entry> Header =
        Kept.load(*Found->Bytes, Store::Kind::Preamble);
    if (!Header)
      break;
    Base = *Found->Bytes;
    Links.push_back(std::move(*Found));
    Bytes.push_back(std::move(*Header));
    return Search::Found;
  }
  return Search::Missing;
}

void PreambleChain::compile(const Piece &Next, Digest Key) {
  auto Invocation = std::make_shared<CompilerInvocation>(*Plain);
  FrontendInputFile &Input = Invocation->getFrontendOpts().Inputs.front();
  Input = {Next.File, Input.getKind()};
  // It is made from the files on disk, so that other runs can use it.
  PreprocessorOptions &Macros = Invocation->getPreprocessorOpts();
  erase_if(Macros.RemappedFileBuffers,
           [](auto &Each) { return !isDialectFile(Each.first); });
  std::unique_ptr<MemoryBuffer> Text = MemoryBuffer::getMemBuffer(Next.Text);
  Macros.addRemappedFile(Next.File, Text.get());

  SessionFiles Own;
  std::ignore = Own.All->setCurrentWorkingDirectory(
      Files.All->getCurrentWorkingDirectory().get());
  if (!Links.empty())
    startFromLinks(*Invocation, Own, Next.Covered);
  std::string Header;
  Link Made =
      compileLink(std::move(Invocation), Own, Header,
                  [&](CompilerInstance &Compiler, OrderRecord &Into) {
                    if (Next.IsLibraries || Links.empty())
                      recordNames(Compiler, Into);
                    if (Next.IsLibraries)
                      recordEarlyFiles(Compiler, filesReadBy(Links), Into);
                    else
                      auditOrder(Compiler, orderSoFar(), Into);
                  });
  Made.Answers = answersTo(Made.Probes);
  if (!Header.empty()) {
    // Two links on different bases must never pass for one.
    Made.Bytes = digestOf(serialize(std::pair(Base, digestOf(Header))));
    Kept.save(*Made.Bytes, Store::Kind::Preamble, Header);
  }
  Kept.save(Key, Store::Kind::Preamble, serialize(Made));
}

Digest PreambleChain::answersTo(ArrayRef<std::string> Probes) {
  std::vector<std::string> Folders =
      foldersOf(Plain->getHeaderSearchOpts()).Angled;
  std::vector<std::string> Present;
  for (const std::string &Probe : Probes)
    for (const std::string &Folder : Folders) {
      FileState Seen = Now.look(Folder + "/" + Probe, /*AtContents=*/false);
      if (Seen.Found != FileState::Type::Missing)
        Present.push_back(Seen.Path);
      Files.Log->add(std::move(Seen));
    }
  return digestOf(serialize(Present));
}

bool PreambleChain::isOverlaid(const Link &Candidate) const {
  std::vector<StringRef> Replaced = {MainFile};
  append_range(Replaced, make_first_range(Overlays));
  return any_of(Replaced, [&](StringRef File) {
    SmallString<256> Real;
    return sys::fs::real_path(File, Real) ||
           any_of(Candidate.Read, [&](const FileState &Seen) {
             return Seen.Contents && Seen.realPath() == Real;
           });
  });
}

void PreambleChain::startFromLinks(CompilerInvocation &Invocation,
                                   SessionFiles &Into, unsigned Skipped) const {
  for (auto [Index, Header] : enumerate(Bytes))
    Into.embed(pathOfLink(Index), Header.Bytes);
  PreprocessorOptions &Macros = Invocation.getPreprocessorOpts();
  Macros.ImplicitPCHInclude = pathOfLink(Bytes.size() - 1);
  Macros.PrecompiledPreambleBytes = {Skipped, /*AtStartOfLine=*/false};
  // find has checked the contents; clang would go by sizes and times.
  Macros.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // The first link holds these, and a header may have undone some.
  Macros.Macros.clear();
  Macros.Includes.clear();
  Macros.MacroIncludes.clear();
}

} // namespace rure
