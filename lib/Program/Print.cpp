#include "rure/Program/Print.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rure {

StringRef nameOf(Op Kind) {
  static constexpr StringRef Names[] = {"constant",
                                        "unknown",
                                        "parameter",
                                        "kernel",
                                        "device-attribute",
                                        "kernel-attribute",
                                        "incidental",
                                        "add",
                                        "sub",
                                        "mul",
                                        "udiv",
                                        "sdiv",
                                        "urem",
                                        "srem",
                                        "shl",
                                        "lshr",
                                        "ashr",
                                        "and",
                                        "or",
                                        "xor",
                                        "zext",
                                        "sext",
                                        "trunc",
                                        "eq",
                                        "ult",
                                        "slt",
                                        "select"};
  static_assert(std::size(Names) == static_cast<size_t>(Op::Select) + 1);
  return Names[static_cast<size_t>(Kind)];
}

std::string briefLocation(const Location &Where) {
  return formatv("{0}:{1}:{2}", sys::path::filename(Where.File), Where.Line,
                 Where.Column);
}

namespace {

/// Prints each node once, before the first fact that uses it.
class Printer {
public:
  Printer(raw_ostream &OS, const ValueGraph &Graph)
      : OS(OS), Graph(Graph), Shown(Graph.Nodes.size()) {}

  std::string use(ArrayRef<ValueId> Ids) {
    for (ValueId Id : Graph.slice(Ids))
      if (!Graph.constantAt(Id) && !Shown[Id])
        define(Id);
    return names(Ids);
  }

  bool isShown(ValueId Id) const { return Shown[Id]; }

  /// The lines below a launch or a call.
  std::string details(const Step &At) {
    std::string Text;
    if (Graph.constantAt(At.Guard) != 1)
      Text += "    if " + use(At.Guard) + "\n";
    if (At.FirstGuard != At.Guard)
      Text += "    first if " + use(At.FirstGuard) + "\n";
    for (const ValueName &Name : At.Names)
      Text += formatv("    '{0}' is {1}\n", Name.Text, use(Name.Value));
    if (At.InLibrary)
      Text += "    inside " + briefLocation(*At.InLibrary) + "\n";
    for (const Caller &Call : At.Callers)
      Text += "    called from " + briefLocation(Call.Where) + "\n";
    for (const Approximation &Call : At.MayStopIn)
      Text += "    unless it stops in " + briefLocation(Call.Where) + "\n";
    if (At.Handling != OnFailure::Fails)
      Text += At.Handling == OnFailure::Recovers ? "    recovers\n"
                                                 : "    may recover\n";
    return Text;
  }

  std::string details(const ArgumentValues &Arguments,
                      ArrayRef<PassedPointer> Pointers) {
    auto Named = [](ArgumentSlot Slot) {
      return "    argument " + utostr(Slot.Position) +
             (Slot.Offset ? "+" + utostr(Slot.Offset) : "");
    };
    std::string Text;
    for (auto [Slot, Value] : Arguments)
      Text += Named(Slot) + " is " + use(Value) + "\n";
    for (const PassedPointer &Each : Pointers)
      if (Each.Into != Allocator::Unknown)
        Text += formatv("{0} is at byte {1} of {2} {3} bytes from {4}\n",
                        Named(Each.Slot), use(Each.Offset),
                        Each.Bytes ? use(*Each.Bytes) : "?",
                        Each.Into == Allocator::Host ? "host" : "device",
                        briefLocation(Each.Where));
    return Text;
  }

  std::string detailIfGiven(StringRef Name, ArrayRef<ValueId> Ids) {
    if (all_of(Ids, [&](ValueId Id) { return Graph.constantAt(Id) == 0; }))
      return "";
    return formatv("    {0} {1}\n", Name, use(Ids));
  }

private:
  std::string names(ArrayRef<ValueId> Ids) const {
    return join(map_range(Ids,
                          [&](ValueId Id) {
                            std::optional<uint64_t> Number =
                                Graph.constantAt(Id);
                            return Number ? utostr(*Number) : "%" + utostr(Id);
                          }),
                ", ");
  }

  void define(ValueId Id) {
    const ValueNode &Node = Graph[Id];
    Shown[Id] = true;
    bool IsInput = Node.Kind == Op::Unknown && !Graph.approximationOf(Node);
    OS << formatv("  %{0} = {1} i{2}", Id,
                  IsInput ? "input" : nameOf(Node.Kind), Node.Bits);
    if (const Approximation *Why = Graph.approximationOf(Node))
      OS << ' ' << Why->name() << ' ' << briefLocation(Why->Where);
    else if (!IsInput && Node.Kind < Op::Incidental)
      OS << " #" << Node.Number;
    OS << (Node.Operands.empty() ? "" : " ") << names(Node.Operands) << '\n';
  }

  raw_ostream &OS;
  const ValueGraph &Graph;
  std::vector<bool> Shown;
};

std::string kernelName(const HostFacts &Host, std::optional<unsigned> Index) {
  return Index ? "'" + Host.Kernels[*Index].Name + "'" : "?";
}

void printLaunch(raw_ostream &OS, Printer &Values, const HostFacts &Host,
                 const Launch &Facts) {
  const LaunchAttributes &Attributes = Facts.Attributes;
  std::string Text = formatv("  launch {0} {1}", briefLocation(Facts.At.Where),
                             kernelName(Host, Facts.Kernel));
  Text += " grid " + Values.use(Facts.Grid);
  Text += " block " + Values.use(Facts.Block);
  Text += " shared " + Values.use(Facts.SharedBytes) + "\n";
  Text += Values.details(Facts.At);
  Text += Values.detailIfGiven("cluster", Attributes.Cluster);
  Text +=
      Values.detailIfGiven("preferred cluster", Attributes.PreferredCluster);
  Text += Values.detailIfGiven("cooperative", Attributes.Cooperative);
  Text += Values.detailIfGiven("cluster mode", Attributes.ClusterMode);
  Text += Values.detailIfGiven("shared mode", Attributes.SharedMode);
  Text += Values.detailIfGiven("starts early", Attributes.StartsEarly);
  Text += Values.detailIfGiven("newer attribute", Attributes.Newer);
  Text += Values.details(Facts.Arguments, Facts.Pointers);
  for (unsigned Index : Facts.EarlierAttributeCalls)
    Text += formatv("    {0} set #{1}\n",
                    is_contained(Facts.LatestAttributeCalls, Index)
                        ? "straight after"
                        : "after",
                    Index);
  if (Facts.Executes != Execution::Runs)
    Text += Facts.Executes == Execution::Replaced ? "    replaced\n"
                                                  : "    may be replaced\n";
  OS << Text;
}

void printEntry(raw_ostream &OS, const HostFacts &Host, const Entry &Within) {
  constexpr StringRef Roles[] = {"main", "root", "shared"};
  OS << formatv("entry {0} ({1})\n", Within.Name,
                Roles[static_cast<int>(Within.Kind)]);
  Printer Values(OS, Within.Values);
  for (auto [Index, Call] : enumerate(Within.AttributeCalls)) {
    std::string Value = Values.use(Call.Value), Rest = Values.details(Call.At);
    OS << formatv("  set #{0} {1} {2} attribute {3} to {4}\n{5}", Index,
                  briefLocation(Call.At.Where), kernelName(Host, Call.Kernel),
                  Call.Attribute ? itostr(int(*Call.Attribute)) : "?", Value,
                  Rest);
  }
  for (const Launch &Facts : Within.Launches)
    printLaunch(OS, Values, Host, Facts);
  for (const OutsideCall &Call : Within.Calls) {
    std::string Rest = Values.details(Call.At);
    Rest += Values.details(Call.Arguments, Call.Pointers);
    OS << formatv("  call {0} {1}\n{2}", briefLocation(Call.At.Where),
                  Call.Callee, Rest);
  }
  for (ValueId Bytes : Within.Allocations) {
    std::string Value = Values.use(Bytes);
    OS << "  allocates " << Value << '\n';
  }
  constexpr StringRef Kinds[] = {"number", "extent", "count", "property",
                                 "derived"};
  for (const EntryInput &Each : Within.Inputs)
    if (Values.isShown(Each.Value))
      OS << formatv("  input %{0} is {1} #{2}{3}\n", Each.Value,
                    Kinds[static_cast<int>(Each.Kind)], Each.Identity,
                    Each.Tensor ? " of #" + utostr(Each.Tensor) : "");
}

void printBody(raw_ostream &OS, Target Device, const KernelBody &Body) {
  OS << formatv("body {0} on {1}\n", Body.Symbol, Device.name());
  if (Body.Code)
    printCode(OS, *Body.Code);
  for (const WidenedProduct &Product : Body.WidenedProducts)
    OS << formatv("  product {0} on axis {1} widened to '{2}'\n",
                  briefLocation(Product.Where), Product.Axis, Product.Type);
  for (const StackVariable &Variable : Body.StackVariables)
    OS << formatv("  stack {0} {1} bytes of '{2}'\n",
                  briefLocation(Variable.Where), Variable.Bytes, Variable.Name);
}

} // namespace

void printFacts(raw_ostream &OS, const Unit &File) {
  OS << "file " << sys::path::filename(File.File) << '\n';
  for (auto [Index, Each] : enumerate(File.Host.Kernels)) {
    OS << formatv("kernel #{0} '{1}' {2}{3}{4}{5}\n", Index, Each.Name,
                  briefLocation(Each.Where), Each.IsDefined ? "" : " declared",
                  Each.IsInternal ? " internal" : "",
                  Each.AddressEscapes ? " escapes" : "");
    for (const Build &Built : File.Builds)
      if (const CompiledKernel *Compiled = Built.Measured.find(Each.Symbol);
          Compiled && Compiled->Uses.Registers)
        OS << formatv(
            "  on {0}: {1} registers, {2} static shared bytes ({3})\n",
            Built.Device.name(), *Compiled->Uses.Registers,
            Compiled->Uses.StaticSharedBytes, Built.Measured.Code.Compiler);
  }
  for (const Entry &Within : File.Host.Entries)
    printEntry(OS, File.Host, Within);
  for (const Build &Built : File.Builds)
    if (Built.Bodies)
      for (const KernelBody &Body : Built.Bodies->Kernels)
        printBody(OS, Built.Device, Body);
}

} // namespace rure
