// Cuts the name of an instantiation to what tells it from the others:
// "Kernel<Gemm<Mma<Shape<..., 256, ...>, ...>, ...>>".

#include "rure/Program/Kernel.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace rure {
namespace {

/// In characters.
constexpr size_t LongestName = 80, LongestArgument = 24, LongestShortName = 200;

/// "Head<Arguments>Tail", at the first '<'.
struct TemplateId {
  explicit TemplateId(StringRef Text) : Head(Text.split('<').first) {
    int Depth = 0;
    for (size_t At = Head.size(), Start = At + 1; At < Text.size(); ++At) {
      Depth += StringRef("<(").contains(Text[At]);
      Depth -= StringRef(">)").contains(Text[At]);
      if (Depth == 0 || (Depth == 1 && Text[At] == ','))
        Arguments.push_back(
            Text.slice(std::exchange(Start, At + 1), At).trim());
      if (Depth == 0) {
        Tail = Text.drop_front(At + 1);
        break;
      }
    }
  }

  StringRef Head, Tail;
  std::vector<StringRef> Arguments;
};

std::string outline(StringRef Text) {
  return Text.size() <= LongestArgument || !Text.contains('<')
             ? Text.str()
             : (Text.split('<').first + "<...>").str();
}

/// \p Peers are what the other instantiations have in place of \p Text.
std::string shorten(StringRef Text, ArrayRef<StringRef> Peers) {
  TemplateId Own(Text);
  std::vector<TemplateId> Alike;
  for (StringRef Peer : Peers)
    if (TemplateId Other(Peer);
        Other.Head == Own.Head &&
        Other.Arguments.size() == Own.Arguments.size() && Peer != Text)
      Alike.push_back(std::move(Other));
  if (Alike.empty() || Text.size() <= LongestArgument)
    return outline(Text);

  std::vector<std::string> Kept;
  for (auto [Index, Argument] : enumerate(Own.Arguments)) {
    std::vector<StringRef> Others;
    for (const TemplateId &Other : Alike)
      if (Other.Arguments[Index] != Argument)
        Others.push_back(Other.Arguments[Index]);
    // An earlier argument may already tell this one from them.
    erase_if(Alike, [&, At = Index](const TemplateId &Other) {
      return Other.Arguments[At] != Own.Arguments[At];
    });
    if (!Others.empty())
      Kept.push_back(shorten(Argument, Others));
    else if (Kept.empty() || Kept.back() != "...")
      Kept.emplace_back("...");
  }
  return (Own.Head + "<" + join(Kept, ", ") + ">" + outline(Own.Tail)).str();
}

} // namespace

void shortenNames(std::vector<Kernel> &Kernels) {
  std::map<Location, std::vector<StringRef>> Instantiations;
  for (const Kernel &Each : Kernels)
    Instantiations[Each.Where].push_back(Each.Name);
  for (Kernel &Each : Kernels) {
    TemplateId Own(Each.Name);
    if (Each.Name.size() <= LongestName || Own.Arguments.empty())
      continue;
    Each.ShortName = shorten(Each.Name, Instantiations[Each.Where]);
    if (Each.ShortName == outline(Each.Name) ||
        Each.ShortName.size() > LongestShortName)
      Each.ShortName = (Own.Head + "<" + outline(Own.Arguments.front()) +
                        (Own.Arguments.size() > 1 ? ", ...>" : ">"))
                           .str();
  }
}

} // namespace rure
