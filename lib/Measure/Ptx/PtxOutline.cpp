#include "PtxOutline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace rure {
namespace {

/// Words, strings and single marks, without comments. Empty at the end.
class Tokens {
public:
  explicit Tokens(StringRef Text) : Rest(withoutByteOrderMark(Text)) {
    advance();
  }

  StringRef peek() const { return Next; }
  StringRef take() {
    StringRef Taken = Next;
    advance();
    return Taken;
  }
  bool skip(StringRef Wanted) {
    if (Next != Wanted)
      return false;
    advance();
    return true;
  }
  std::optional<unsigned> takeNumber() {
    StringRef Digits = Next;
    Digits.consume_back("U");
    unsigned Number = 0;
    if (Digits.getAsInteger(0, Number))
      return std::nullopt;
    advance();
    return Number;
  }

private:
  void advance() {
    for (Rest = Rest.ltrim(); Rest.starts_with("//") || Rest.starts_with("/*");
         Rest = Rest.ltrim()) {
      StringRef End = Rest[1] == '/' ? "\n" : "*/";
      Rest = Rest.substr(Rest.find(End, 2)).substr(End.size());
    }
    auto InWord = [](char C) {
      return isAlnum(C) || C == '_' || C == '$' || C == '%';
    };
    size_t Length = 1;
    if (Rest.starts_with("\""))
      Length = std::min(Rest.find_first_of("\"\n", 1), Rest.size()) + 1;
    else if (Rest.starts_with(".") || (!Rest.empty() && InWord(Rest[0])))
      Length = Rest.find_if_not(InWord, 1);
    Next = Rest.take_front(Length);
    Rest = Rest.substr(Length);
  }

  StringRef Rest;
  StringRef Next;
};

/// The bytes of a type such as .u32 or .f16x2.
std::optional<uint64_t> sizeOfType(StringRef Word) {
  if (Word.size() < 3 || Word[0] != '.' || !StringRef("bsuf").contains(Word[1]))
    return std::nullopt;
  Word = Word.drop_front(2);
  unsigned Lanes = Word.consume_back("x2") ? 2 : 1;
  unsigned Bits = 0;
  if (Word.getAsInteger(10, Bits))
    return std::nullopt;
  return uint64_t(Bits / 8) * Lanes;
}

/// Reads the list up to its closing parenthesis.
uint64_t readParameterBytes(Tokens &In) {
  uint64_t Total = 0;
  while (In.skip(".param")) {
    uint64_t Size = 0, Alignment = 1;
    // After .ptr, an alignment is that of the memory pointed to.
    bool IsPointer = false;
    while (!is_contained({"", ",", ")"}, In.peek())) {
      StringRef Word = In.take();
      IsPointer |= Word == ".ptr";
      if (Word == ".align" && !IsPointer) {
        Alignment = std::max<uint64_t>(Alignment, In.takeNumber().value_or(1));
      } else if (Word == "[") {
        Size *= In.takeNumber().value_or(0);
      } else if (std::optional<uint64_t> Element = sizeOfType(Word)) {
        Size = *Element;
        Alignment = std::max(Alignment, Size);
      }
    }
    Total = alignTo(Total, Alignment) + Size;
    In.skip(",");
  }
  return Total;
}

Extents readExtents(Tokens &In) {
  Extents Dims = {1, 1, 1};
  for (unsigned &Dim : Dims) {
    Dim = In.takeNumber().value_or(1);
    if (!In.skip(","))
      break;
  }
  return Dims;
}

/// Reads up to the body, or to the semicolon of a mere declaration.
Bounds readDirectives(Tokens &In) {
  Bounds Attributes;
  while (!is_contained({"", "{", ";", ".entry", ".func"}, In.peek())) {
    StringRef Word = In.take();
    if (Word == ".maxntid") {
      auto [X, Y, Z] = readExtents(In);
      Attributes.MaxThreads = SaturatingMultiply(SaturatingMultiply(X, Y), Z);
    } else if (Word == ".reqntid") {
      Attributes.BlockDims = readExtents(In);
    } else if (Word == ".reqnctapercluster") {
      Attributes.ClusterDims = readExtents(In);
    } else if (Word == ".minnctapersm") {
      Attributes.MinBlocks = In.takeNumber();
    } else if (Word == ".maxnreg") {
      Attributes.MaxRegisters = In.takeNumber();
    } else if (Word == ".explicitcluster") {
      Attributes.NeedsCluster = true;
    } else if (Word == ".maxclusterrank") {
      Attributes.MaxClusterBlocks = In.takeNumber();
    } else if (Word == ".blocksareclusters") {
      Attributes.BlocksAreClusters = true;
    } else if (Word == ".pragma") {
      while (!is_contained({"", ";"}, In.take()))
        continue;
    } else if (Word.starts_with(".") &&
               !is_contained({".maxnctapersm", ".local_maxnreg"}, Word)) {
      Attributes.UnknownDirective = Word;
    }
  }
  return Attributes;
}

/// Returns the end of the body whose opening brace has been taken.
const char *skipBody(Tokens &In) {
  StringRef Word;
  for (size_t Depth = 1; Depth > 0 && !(Word = In.take()).empty();) {
    if (Word == "{")
      ++Depth;
    else if (Word == "}")
      --Depth;
  }
  return Word.end();
}

} // namespace

std::vector<PtxKernel> findPtxKernels(StringRef Ptx) {
  std::vector<PtxKernel> Kernels;
  for (Tokens In(Ptx); !In.peek().empty();) {
    if (In.take() != ".entry")
      continue;
    PtxKernel Kernel;
    Kernel.Name = In.take();
    if (In.skip("("))
      Kernel.ParameterBytes = readParameterBytes(In);
    Kernel.Attributes = readDirectives(In);
    if (!In.skip("{"))
      continue;
    const char *Start = Kernel.Name.end();
    Kernel.Definition = StringRef(Start, skipBody(In) - Start);
    Kernels.push_back(Kernel);
  }
  return Kernels;
}

std::string withEmptyKernels(StringRef Ptx, ArrayRef<PtxKernel> Kernels,
                             function_ref<bool(const PtxKernel &)> Empties) {
  std::string Text;
  const char *Copied = Ptx.begin();
  for (const PtxKernel &Kernel : Kernels)
    if (Empties(Kernel)) {
      Text.append(Copied, Kernel.Definition.begin()).append("() { ret; }");
      Copied = Kernel.Definition.end();
    }
  return Text.append(Copied, Ptx.end());
}

void takeLaunchAttributes(ArrayRef<PtxKernel> Kernels, Image &Built) {
  StringMap<const Bounds *> Asked;
  for (const PtxKernel &Kernel : Kernels)
    Asked[Kernel.Name] = &Kernel.Attributes;
  for (CompiledKernel &Kernel : Built.Kernels)
    if (const Bounds *Attributes = Asked.lookup(Kernel.Symbol)) {
      std::optional<unsigned> Cap = Kernel.Attributes.RegisterCap;
      Kernel.Attributes = *Attributes;
      Kernel.Attributes.RegisterCap = Cap;
    }
}

bool startsLikePtx(StringRef Text) { return Tokens(Text).peek() == ".version"; }

std::optional<Target> findPtxTarget(StringRef Ptx) {
  Tokens In(Ptx);
  while (!is_contained({"", ".target"}, In.take()))
    continue;
  do {
    if (std::optional<Target> Arch = parseTarget(In.take()))
      return Arch;
  } while (In.skip(","));
  return std::nullopt;
}

StringRef withoutByteOrderMark(StringRef Text) {
  Text.consume_front("\xef\xbb\xbf");
  return Text;
}

} // namespace rure
