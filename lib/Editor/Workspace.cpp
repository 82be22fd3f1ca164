#include "Workspace.h"

#include "rure/Support/Text.h"

using namespace llvm;

namespace rure::editor {
namespace {

/// Shorter than most pauses, and longer than the gap between two keystrokes.
constexpr std::chrono::milliseconds TypingPause(120);

std::string includerKey(const Document &Doc) {
  return "includer of " + Doc.Path;
}

bool standsAlone(const Document &Doc) {
  return isHeader(Doc.Path) && Doc.Source == Doc.RealPath;
}

void addFilesWithDiagnostics(const Results &Found,
                             std::set<std::string> &Files) {
  for (const Issue &Each : Found.Issues)
    Files.insert(Each.Message.File);
  for (const Mark &Each : Found.Remarks)
    Files.insert(Each.File);
}

/// Adds the texts that the worker was given, or read from disk.
void addTexts(Results &Found, const Buffers &Given) {
  Found.forEachMark([&](Mark &Each) {
    auto [Text, IsNew] = Found.Texts.try_emplace(Each.File);
    if (auto Buffer = Given.find(Each.File); IsNew && Buffer != Given.end())
      Text->second = *Buffer->second;
    else if (IsNew)
      if (auto Saved = MemoryBuffer::getFile(Each.File))
        Text->second = (*Saved)->getBuffer();
    if (Each.Where && Each.Where->End > Text->second.size())
      Each.Where.reset();
  });
  // An editor that opens one of these will not count its byte order mark.
  for (const auto &[File, Text] : Found.Texts)
    if (!Given.contains(File) && withoutBOM(Text) != Text)
      Found.rebase(File, withoutBOM(Text));
}

} // namespace

Document *Workspace::find(const std::string &Path) {
  auto Found = Documents.find(Path);
  return Found == Documents.end() ? nullptr : &Found->second;
}

void Workspace::open(Document Opened) {
  // From now on its findings go to the name that it is open under.
  if (Opened.Path != Opened.RealPath && !find(Opened.RealPath) &&
      !presenter(Opened.RealPath).diagnostics().empty())
    send(uriOf(Opened.RealPath), {}, std::nullopt);
  Document &Doc = Documents[Opened.Path];
  Doc = std::move(Opened);
  for (SourceState &State : make_second_range(Sources))
    State.Found.rebase(Doc.RealPath, *Doc.Text);
  // An editor restores its unsaved buffers when it starts.
  if (auto Saved = MemoryBuffer::getFile(Doc.RealPath);
      isHeader(Doc.Path) && Saved && (*Saved)->getBuffer() != *Doc.Text)
    reanalyseOthers(Doc);
  if (!Doc.IsCuda)
    return;
  for (const Document &Each : make_second_range(Documents))
    if (&Each == &Doc || (standsAlone(Each) && !isHeader(Doc.Path)))
      chooseSource(Each);
}

void Workspace::change(Document &Changed, const json::Array &Changes) {
  for (const json::Value &Each : Changes)
    if (const json::Object *Change = Each.getAsObject())
      Changed.apply(*Change, Client.Units, [&](const Splice &Step) {
        for (SourceState &State : make_second_range(Sources)) {
          // They differ only where a file is open under two names.
          State.Found.rebase(Changed.RealPath, Step.Before);
          State.Found.follow(Changed.RealPath, Step);
        }
      });
  reanalyseOthers(Changed);
  if (!Changed.Source.empty()) {
    Sources[Changed.Source].IsCurrent = false;
    analyse(Changed.Source, Urgency::AfterPause);
  }
}

/// The database, the configuration or a file that is not open may have changed.
void Workspace::save(Document &Saved) {
  Saved.IsDirty = false;
  for (const auto &[Source, State] : Sources)
    if (!State.Awaited)
      analyse(Source, Urgency::WhenIdle);
  for (const Document &Each : make_second_range(Documents))
    if (Each.IsCuda &&
        (&Each == &Saved || Each.Source == Saved.RealPath || standsAlone(Each)))
      chooseSource(Each);
}

void Workspace::close(Document &Closed) {
  Tasks.cancel(includerKey(Closed));
  Document Gone = std::move(Closed);
  Documents.erase(Gone.Path);
  dropUnusedSources();
  if (Gone.IsDirty)
    reanalyseOthers(Gone);
  if (Gone.IsDirty && Sources.contains(Gone.Source)) {
    Sources[Gone.Source].IsCurrent = false;
    analyse(Gone.Source, Urgency::WhenIdle);
  }
}

/// A source that did not compile may have stopped before the header.
void Workspace::reanalyseOthers(const Document &Changed) {
  for (auto &[Source, State] : Sources)
    if (Source != Changed.Source &&
        (binary_search(State.Found.FilesRead, Changed.RealPath) ||
         (isHeader(Changed.Path) &&
          (State.Awaited || !State.Problem.empty())))) {
      State.IsCurrent = false;
      analyse(Source, Urgency::WhenIdle);
    }
}

void Workspace::chooseSource(const Document &Doc) {
  Request Asked = request(Request::Type::FindIncluder, Doc.Path);
  for (const Document &Each : make_second_range(Documents))
    if (Each.IsCuda && !isHeader(Each.Path))
      Asked.Sources.push_back(Each.RealPath);
  Task Search{includerKey(Doc), Asked, [this, Path = Doc.Path](Reply Answer) {
                std::lock_guard Guard(Lock);
                // After an error, the analysis meets it again and reports it.
                if (Document *Still = find(Path))
                  setSource(*Still, Answer.Includer.empty() ? Still->RealPath
                                                            : Answer.Includer);
              }};
  if (Doc.Source.empty())
    Tasks.addFirst(std::move(Search));
  else
    Tasks.addLast(std::move(Search));
}

void Workspace::setSource(Document &Doc, const std::string &Source) {
  if (Doc.Source == Source)
    return;
  Doc.Source = Source;
  analyse(Source, Urgency::Now);
  dropUnusedSources();
}

void Workspace::dropUnusedSources() {
  std::set<std::string> Affected;
  std::erase_if(Sources, [&](const auto &Entry) {
    if (any_of(make_second_range(Documents),
               [&](const Document &Doc) { return Doc.Source == Entry.first; }))
      return false;
    Tasks.cancel(Entry.first);
    addFilesWithDiagnostics(Entry.second.Found, Affected);
    return true;
  });
  for (const std::string &File : Affected)
    publish(File);
}

void Workspace::analyse(const std::string &Source, Urgency When) {
  uint64_t Serial = ++LastSerial;
  Sources[Source].Awaited = Serial;
  Request Asked = request(Request::Type::Analyse, "");
  Asked.Sources = {Source};
  Asked.WantsEarlyResults = When != Urgency::WhenIdle;
  for (const Document &Doc : make_second_range(Documents)) {
    Asked.Open[Doc.RealPath] = Doc.Text;
    // The project is searched for from the path that clangd was given.
    if (Doc.Source == Source && (Asked.File.empty() || Doc.RealPath == Source))
      Asked.File = Doc.Path;
  }
  auto OnReply = [this, Source, Serial, Given = Asked.Open](Reply Answer) {
    addTexts(Answer.Found, Given);
    std::lock_guard Guard(Lock);
    if (auto State = Sources.find(Source);
        State != Sources.end() && State->second.Awaited == Serial) {
      if (Answer.Found.IsEarly)
        acceptEarly(Source, std::move(Answer.Found));
      else
        accept(Source, std::move(Answer.Found));
    }
  };
  Task Run{Source, Asked, OnReply};
  if (When != Urgency::Now)
    Run.NotBefore = std::chrono::steady_clock::now() + TypingPause;
  if (When == Urgency::WhenIdle)
    Tasks.addLast(std::move(Run));
  else
    Tasks.addFirst(std::move(Run));
}

/// The issues that needed resource usage stay until it is known again.
void Workspace::acceptEarly(const std::string &Source, Results Fresh) {
  Results &Shown = Sources[Source].Found;
  std::set<std::string> Affected;
  addFilesWithDiagnostics(Shown, Affected);
  for (const Document &Doc : make_second_range(Documents))
    Fresh.rebase(Doc.RealPath, *Doc.Text);
  for (const auto &[File, Text] : Fresh.Texts) {
    Shown.rebase(File, Text);
    Shown.Texts[File] = Text;
  }
  erase_if(Shown.Issues, [&](const Issue &Old) {
    return !Old.CameLate || any_of(Fresh.Issues, [&](const Issue &New) {
      return New.isAtPlaceOf(Old);
    });
  });
  append_range(Shown.Issues, Fresh.Issues);
  addFilesWithDiagnostics(Shown, Affected);
  for (const std::string &File : Affected)
    publish(File);
  notifySources(Source, "$/rure/analysedEarly");
}

void Workspace::notifySources(const std::string &Source, StringRef Method) {
  for (const Document &Doc : make_second_range(Documents))
    if (Doc.Source == Source)
      Editor.notify(
          Method,
          json::Object{{"uri", Doc.Uri},
                       {"version", Doc.Version},
                       {"complete", !Sources[Source].Awaited &&
                                        Sources[Source].Problem.empty()}});
}

void Workspace::accept(const std::string &Source, Results Fresh) {
  SourceState &State = Sources[Source];
  State.Awaited.reset();
  State.Problem = Fresh.Problem;
  std::set<std::string> Affected;
  addFilesWithDiagnostics(State.Found, Affected);
  // Code that does not compile keeps the findings of the last version that did.
  if (Fresh.Compiled || !State.Found.Compiled) {
    for (const Document &Doc : make_second_range(Documents))
      Fresh.rebase(Doc.RealPath, *Doc.Text);
    bool HasHints = !State.Found.Hints.empty() || !Fresh.Hints.empty();
    State.Found = std::move(Fresh);
    State.IsCurrent = true;
    if (HasHints && Client.RefreshesHints)
      Editor.send(
          json::Object{{"jsonrpc", "2.0"},
                       {"id", RequestPrefix.str() + utostr(++LastSerial)},
                       {"method", "workspace/inlayHint/refresh"}});
  }
  addFilesWithDiagnostics(State.Found, Affected);
  for (const Document &Doc : make_second_range(Documents))
    if (Doc.Source == Source)
      Affected.insert(Doc.RealPath);
  for (const std::string &File : Affected)
    publish(File);
  notifySources(Source, "$/rure/analysed");
}

} // namespace rure::editor
