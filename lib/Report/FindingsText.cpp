#include "rure/Program/SourceFiles.h"
#include "rure/Report/FindingsReport.h"
#include "rure/Support/Text.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Frontend/TextDiagnostic.h"

using namespace llvm;
using clang::DiagnosticsEngine;

namespace rure {
namespace {

std::string locationText(const Location &Where) {
  if (Where.File.empty())
    return "rure-tidy";
  std::string Path = printable(displayPath(Where.File));
  return Where.Line == 0
             ? Path
             : formatv("{0}:{1}:{2}", Path, Where.Line, Where.Column);
}

/// Leaves the location to us, since clang prints a file's name raw.
struct Renderer : clang::TextDiagnostic {
  using TextDiagnostic::TextDiagnostic;
  void emitDiagnosticLoc(clang::FullSourceLoc, clang::PresumedLoc,
                         DiagnosticsEngine::Level,
                         ArrayRef<clang::CharSourceRange>) override {}
};

class DiagnosticWriter {
public:
  explicit DiagnosticWriter(raw_ostream &OS) : OS(OS) {
    Files.Options.ShowColors = OS.colors_enabled();
  }

  void write(const Finding &Found) {
    Previous.reset();
    emit(Found.Level == Severity::Error ? DiagnosticsEngine::Error
                                        : DiagnosticsEngine::Warning,
         {Found.Where, Found.Message + " [" + Found.Check + "]"}, {});
    for (const Note &Each : Found.Notes) {
      auto Offered = std::ranges::find(Found.Fixes, Each, &Fix::Description);
      emit(DiagnosticsEngine::Note, Each,
           Offered == Found.Fixes.end() ? std::vector<Edit>() : Offered->Edits);
    }
  }

private:
  void emit(DiagnosticsEngine::Level Level, const Note &What,
            ArrayRef<Edit> Edits) {
    std::vector<clang::FixItHint> Hints;
    for (const Edit &Change : Edits) {
      clang::SourceLocation Start = Files.locate(Change);
      // clang would number the snippet from an #include far above it.
      if (Start.isValid() &&
          Files.Sources.getSpellingLineNumber(Start) >= What.Where.Line)
        Hints.push_back(clang::FixItHint::CreateReplacement(
            clang::CharSourceRange::getCharRange(
                Start, Start.getLocWithOffset(Change.Length)),
            printable(StringRef(Change.Text).trim())));
    }
    clang::SourceLocation Loc = Files.locate(What.Where);
    std::string Text;
    raw_string_ostream Buffer(Text);
    Buffer.enable_colors(OS.colors_enabled());
    Buffer.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
    Buffer << locationText(What.Where) << ": ";
    Buffer.resetColor();
    // A note at the location before it does not repeat the source line.
    Files.Options.ShowCarets =
        std::exchange(Previous, What.Where) != What.Where || !Hints.empty();
    Renderer(Buffer, Language, Files.Options)
        .emitDiagnostic(Loc.isValid() ? clang::FullSourceLoc(Loc, Files.Sources)
                                      : clang::FullSourceLoc(),
                        Level, printable(What.Message), {}, Hints);
    OS << withoutCiCommands(std::move(Text));
  }

  raw_ostream &OS;
  SourceFiles Files;
  clang::LangOptions Language;
  std::optional<Location> Previous;
};

std::string counted(unsigned Count, StringRef One, StringRef Many) {
  return formatv("{0} {1}", Count, Count == 1 ? One : Many);
}

} // namespace

void writeFindingsText(ArrayRef<Finding> Findings, raw_ostream &OS) {
  DiagnosticWriter Writer(OS);
  for (const Finding &Found : Findings)
    Writer.write(Found);
}

std::string countsText(const Outcome &Run) {
  return counted(Run.count(Severity::Error), "error", "errors") + " and " +
         counted(Run.count(Severity::Warning), "warning", "warnings");
}

void writeProblemsText(const Outcome &Run, raw_ostream &OS) {
  for (const Note &Problem : Run.Problems) {
    OS << "rure-tidy: ";
    if (!Problem.Where.File.empty())
      OS << locationText(Problem.Where) << " was not analysed in full: ";
    OS << printable(Problem.Message) << '\n';
  }
}

void writeSummaryText(const Outcome &Run, bool WithFindings, raw_ostream &OS) {
  for (const Note &Remark : Run.Remarks)
    OS << locationText(Remark.Where)
       << ": remark: " << printable(Remark.Message) << '\n';
  writeProblemsText(Run, OS);
  if (Run.Archs.empty() || !WithFindings)
    return;

  const Summary &Counts = Run.Counts;
  if (Counts.Accesses) {
    OS << "rure-tidy: proved " << Counts.AccessesInBounds << " of "
       << counted(Counts.Accesses, "access", "accesses") << " in bounds";
    if (Counts.KernelsWithSharedMemory)
      OS << ", and " << Counts.KernelsFreeOfRaces << " of "
         << counted(Counts.KernelsWithSharedMemory, "kernel", "kernels")
         << " with shared memory free of races";
    OS << '\n';
  }
  OS << "rure-tidy: " << countsText(Run) << " in "
     << counted(Counts.Files, "file", "files");
  if (Counts.FilesSkipped)
    OS << " (" << Counts.FilesSkipped << " not in full)";
  OS << ", " << counted(Counts.Kernels, "kernel", "kernels") << " and "
     << counted(Counts.Launches, "launch", "launches") << " ("
     << Counts.LaunchesWithKnownBlock << " with a known block";
  if (Counts.LaunchesWithBlockFromInputs)
    OS << ", " << Counts.LaunchesWithBlockFromInputs << " with one from inputs";
  OS << "), for " << namesOf(Run.Archs);
  if (!Run.Compilers.empty())
    OS << ", by " << printable(join(Run.Compilers, " and "));
  OS << '\n';
}

} // namespace rure
