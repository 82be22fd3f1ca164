#include "Present.h"

#include <set>

using namespace llvm;

namespace rure::editor {
namespace {

json::Object diagnosticOf(lsp::Range Where, lsp::DiagnosticSeverity Level,
                          std::string Message) {
  return json::Object{{"range", Where},
                      {"severity", static_cast<int>(Level)},
                      {"source", "rure-tidy"},
                      {"message", std::move(Message)}};
}

void addNew(json::Array &List, json::Value Item) {
  if (!is_contained(List, Item))
    List.push_back(std::move(Item));
}

bool sharesLine(lsp::Range A, lsp::Range B) {
  return A.start.line <= B.end.line && B.start.line <= A.end.line;
}

/// After the launch's chevrons or, for a call or a macro, at its line's end.
size_t hintOffset(StringRef Text, size_t Launch) {
  StringRef Statement = Text.take_front(Text.find(';', Launch));
  size_t Open = Statement.find("<<<", Launch);
  size_t Close = Statement.find(">>>", Open);
  if (Close == StringRef::npos)
    return lineAround(Text, Launch).End;
  return std::min(Text.find_first_not_of('>', Close), Text.size());
}

} // namespace

lsp::Range Presenter::range(const Results &Found, const Mark &What) const {
  return rangeOf(Found.Texts.at(What.File), *What.Where, Client.Units);
}

json::Value Presenter::diagnostic(const Results &Found,
                                  const Issue &What) const {
  std::string Message = What.Message.Text;
  json::Array Related;
  for (const Mark &Note : What.Notes) {
    if (!Note.Where)
      continue;
    if (Client.TakesRelatedInformation)
      Related.push_back(json::Object{
          {"location", json::Object{{"uri", UriOf(Note.File)},
                                    {"range", range(Found, Note)}}},
          {"message", Note.Text}});
    else
      Message += "\n\nnote: " + Note.Text;
  }
  json::Object Result =
      diagnosticOf(range(Found, What.Message),
                   What.IsError ? lsp::DiagnosticSeverity::Error
                                : lsp::DiagnosticSeverity::Warning,
                   std::move(Message));
  Result["code"] = What.Check;
  if (!Related.empty())
    Result["relatedInformation"] = std::move(Related);
  return Result;
}

json::Array Presenter::diagnostics() const {
  json::Array List;
  // Two sources may differ in a header finding's notes alone.
  std::set<std::pair<size_t, StringRef>> Said;
  auto IsNews = [&](const Mark &What) {
    return isHere(What) && Said.emplace(What.Where->Begin, What.Text).second;
  };
  for (const Analysis *Each : Analyses) {
    for (const Issue &What : Each->Found.Issues)
      if (IsNews(What.Message))
        List.push_back(diagnostic(Each->Found, What));
    for (const Mark &Remark : Each->Found.Remarks)
      if (IsNews(Remark))
        List.push_back(diagnosticOf(range(Each->Found, Remark),
                                    lsp::DiagnosticSeverity::Hint,
                                    Remark.Text));
  }
  return List;
}

json::Value Presenter::notice(StringRef Message) {
  return diagnosticOf({}, lsp::DiagnosticSeverity::Information, Message.str());
}

json::Value Presenter::action(const Results &Found, const Issue &What,
                              const QuickFix &Offered) const {
  json::Object ByFile;
  for (const Mark &Change : Offered.Edits)
    ByFile.try_emplace(UriOf(Change.File), json::Array())
        .first->second.getAsArray()
        ->push_back(lsp::TextEdit{range(Found, Change), Change.Text});
  json::Value Edit = json::Object{{"changes", std::move(ByFile)}};
  std::string Title = (Offered.IsSafe ? "" : "Unsafe: ") + Offered.Title;
  // clangd carries this command out for any edit.
  if (!Client.TakesCodeActions)
    return json::Object{{"title", Title},
                        {"command", "clangd.applyFix"},
                        {"arguments", json::Array{std::move(Edit)}}};
  return json::Object{{"title", Title},
                      {"kind", lsp::CodeAction::kQuickFix},
                      {"isPreferred", Offered.IsSafe},
                      {"diagnostics", json::Array{diagnostic(Found, What)}},
                      {"edit", std::move(Edit)}};
}

json::Array Presenter::quickFixes(lsp::Range Lines) const {
  json::Array List;
  for (const Analysis *Each : Analyses)
    for (const Issue &What : Each->Found.Issues)
      if (Each->IsCurrent && isHere(What.Message) &&
          sharesLine(range(Each->Found, What.Message), Lines))
        for (const QuickFix &Offered : What.Fixes)
          if (all_of(Offered.Edits, [](const Mark &Change) {
                return Change.Where.has_value();
              }))
            addNew(List, action(Each->Found, What, Offered));
  return List;
}

json::Array Presenter::hints(lsp::Range Lines) const {
  json::Array List;
  std::set<size_t> Taken;
  for (const Analysis *Each : Analyses)
    for (const auto &[Label, Tooltip] : Each->Found.Hints) {
      if (!isHere(Label) || !Taken.insert(Label.Where->Begin).second)
        continue;
      StringRef Text = Each->Found.Texts.at(File);
      lsp::Position At =
          positionOf(Text, hintOffset(Text, Label.Where->Begin), Client.Units);
      if (sharesLine(At, Lines))
        List.push_back(json::Object{{"position", At},
                                    {"label", Label.Text},
                                    {"tooltip", Tooltip},
                                    {"paddingLeft", true},
                                    {"paddingRight", true}});
    }
  return List;
}

std::optional<HoverText> Presenter::hover(StringRef Text,
                                          lsp::Position At) const {
  Extent Word = wordAround(Text, offsetOf(Text, At, Client.Units));
  Extent Line = lineAround(Text, Word.Begin);
  auto IsOnLine = [&](const Mark &Use) {
    return isHere(Use) && Use.Where->Begin >= Line.Begin &&
           Use.Where->Begin <= Line.End;
  };
  using Cards = std::map<StringRef, std::pair<const KernelCard *, bool>>;
  Cards Named, Here;
  for (const Analysis *Each : Analyses)
    for (const KernelCard &Card : Each->Found.Kernels)
      if (Card.Identifier == Text.slice(Word.Begin, Word.End))
        (any_of(Card.Locations, IsOnLine) ? Here : Named)
            .try_emplace(Card.Name, &Card, Each->IsCurrent);
  const Cards &Shown = Here.empty() ? Named : Here;
  if (Shown.empty())
    return std::nullopt;

  constexpr size_t MostCards = 8;
  StringRef Quote = Client.TakesMarkdown ? "`" : "";
  std::vector<std::string> Paragraphs;
  for (auto [Card, IsCurrent] : make_second_range(Shown)) {
    if (Paragraphs.size() == MostCards) {
      Paragraphs.push_back(formatv("and {0} more", Shown.size() - MostCards));
      break;
    }
    // A contract quotes the source, where '*' and '[' are no markup.
    std::string Lines;
    for (char Next : join(Card->Lines, "\n- ")) {
      if (Client.TakesMarkdown && StringRef("*[`\\").contains(Next))
        Lines += '\\';
      Lines += Next;
    }
    Paragraphs.push_back(
        formatv("Kernel {0}{1}{0}{2}\n- {3}", Quote, Card->Name,
                IsCurrent ? "" : ", before the last edit", Lines));
  }
  return HoverText{join(Paragraphs, "\n\n"), rangeOf(Text, Word, Client.Units),
                   !Here.empty()};
}

} // namespace rure::editor
