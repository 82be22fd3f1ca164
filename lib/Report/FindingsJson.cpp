#include "rure/Report/FindingsReport.h"
#include "rure/Support/Text.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace rure {
namespace {

constexpr int FormatVersion = 1;

void text(json::OStream &Json, StringRef Key, StringRef Value) {
  Json.attribute(Key, validUTF8(Value));
}

void noteFields(json::OStream &Json, const Note &What) {
  text(Json, "file", What.Where.File);
  Json.attribute("line", What.Where.Line);
  Json.attribute("column", What.Where.Column);
  text(Json, "message", What.Message);
}

template <typename Range, typename Fields>
void objects(json::OStream &Json, StringRef Key, const Range &Elements,
             Fields WriteFields) {
  Json.attributeArray(Key, [&] {
    for (const auto &Element : Elements)
      Json.object([&] { WriteFields(Json, Element); });
  });
}

void archs(json::OStream &Json, ArrayRef<Target> Archs) {
  Json.attribute("archs",
                 json::Array(map_range(Archs, std::mem_fn(&Target::name))));
}

void editFields(json::OStream &Json, const Edit &Change) {
  text(Json, "file", Change.File);
  Json.attribute("offset", Change.Offset);
  Json.attribute("length", Change.Length);
  text(Json, "text", Change.Text);
}

void fixFields(json::OStream &Json, const Fix &Offered) {
  noteFields(Json, Offered.Description);
  Json.attribute("safe", Offered.Safe);
  objects(Json, "edits", Offered.Edits, editFields);
}

void findingFields(json::OStream &Json, const Finding &Found) {
  Json.attribute("check", Found.Check);
  Json.attribute("severity",
                 Found.Level == Severity::Error ? "error" : "warning");
  noteFields(Json, {Found.Where, Found.Message});
  archs(Json, Found.Archs);
  objects(Json, "notes", Found.Notes, noteFields);
  objects(Json, "fixes", Found.Fixes, fixFields);
}

} // namespace

void writeFindingsJson(const Outcome &Run, raw_ostream &OS) {
  json::OStream Json(OS, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", FormatVersion);
    objects(Json, "findings", Run.Findings, findingFields);
    Json.attributeObject("summary", [&] {
      Json.attribute("files", Run.Counts.Files);
      Json.attribute("filesSkipped", Run.Counts.FilesSkipped);
      Json.attribute("kernels", Run.Counts.Kernels);
      Json.attribute("launches", Run.Counts.Launches);
      Json.attribute("launchesWithKnownBlock",
                     Run.Counts.LaunchesWithKnownBlock);
      Json.attribute("launchesWithBlockFromInputs",
                     Run.Counts.LaunchesWithBlockFromInputs);
      Json.attribute("accesses", Run.Counts.Accesses);
      Json.attribute("accessesInBounds", Run.Counts.AccessesInBounds);
      Json.attribute("kernelsWithSharedMemory",
                     Run.Counts.KernelsWithSharedMemory);
      Json.attribute("kernelsFreeOfRaces", Run.Counts.KernelsFreeOfRaces);
      archs(Json, Run.Archs);
      objects(Json, "problems", Run.Problems, noteFields);
      objects(Json, "remarks", Run.Remarks, noteFields);
    });
  });
  OS << '\n';
}

} // namespace rure
