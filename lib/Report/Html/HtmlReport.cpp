#include "rure/Report/HtmlReport.h"

#include "PageData.h"

using namespace llvm;

namespace rure {
namespace {

struct Asset {
  StringRef Name;
  StringRef Text;
};

/// The markup, the style, then the scripts in the order that they need.
constexpr Asset Assets[] = {
#include "PageAssets.inc"
};

} // namespace

void writePlanHtml(const Plan &Planned, const Outcome &Run, raw_ostream &OS) {
  auto [Head, Body] = Assets[0].Text.split("</head>");
  OS << Head << "<style>\n" << Assets[1].Text << "</style>\n</head>" << Body;

  // Without a '<', no name can end the element or open a comment in it.
  OS << R"(<script type="application/json" id="data">)";
  for (char C : pageData(Planned, Run))
    if (C == '<')
      OS << "\\u003c";
    else
      OS << C;
  OS << "</script>\n";

  for (const Asset &Script : ArrayRef(Assets).drop_front(2))
    OS << "<script>\n" << Script.Text << "</script>\n";
}

} // namespace rure
