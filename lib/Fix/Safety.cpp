#include "rure/Fix/Safety.h"

#include "ResizeSafety.h"

#include "clang/Basic/CharInfo.h"

using namespace llvm;

namespace rure {
namespace {

/// Why a remedy is unsafe; empty if nothing was found.
using Reason = std::string;

/// The token after the template arguments that may follow a name.
Mention afterName(Mention Name) {
  int Open = 0;
  do {
    ++Name.Index;
    if (Open || Name[0] == "<")
      Open += (Name[0] == "<") - Name[0].count('>');
  } while (Open > 0 && !Name[0].empty());
  Name.Index += Name[0].starts_with(">") && Name[0] != ">>>";
  return Name;
}

/// The value of a number, or of a name that is the same number in every build.
std::optional<unsigned> fixedNumber(Mention At, const SourceIndex &Source) {
  auto Parse = [](StringRef Text) -> std::optional<unsigned> {
    unsigned Value = 0;
    return to_integer(Text.rtrim("uUlL"), Value) ? std::optional(Value)
                                                 : std::nullopt;
  };
  if (Parse(At[0]) || Source.varies(At[0]))
    return Parse(At[0]);
  std::set<std::optional<unsigned>> Values;
  for (const Mention &Use : Source.mentionsOf(At[0])) {
    bool IsGlobal = is_contained(Source.declarationsOf(At[0]), Use.In);
    if (IsGlobal && Use.In->IsMacro)
      Values.insert(Use[2].empty() ? Parse(Use[1]) : std::nullopt);
    // "int Block" in the same function hides a global, even with no value.
    else if (IsGlobal ||
             (Use.In == At.In && (Use[1] == "=" || Use[-1] == "&" ||
                                  (clang::isValidAsciiIdentifier(Use[-1]) &&
                                   Use[-1] != "return"))))
      Values.insert(Use[1] == "=" && Use[3] == ";" &&
                            any_of(Use.statement(),
                                   [](const SourceToken &Each) {
                                     return Each.Text.starts_with("const");
                                   })
                        ? Parse(Use[2])
                        : std::nullopt);
  }
  return Values.size() == 1 ? *Values.begin() : std::nullopt;
}

/// For "k<<<Grid, Block, Bytes>>>", the value of one argument in every build.
std::optional<unsigned> launchArgument(Mention Kernel, unsigned Position,
                                       const SourceIndex &Source) {
  Mention At = afterName(Kernel);
  if (At[0] != "<<<")
    return std::nullopt;
  int Nesting = 0;
  for (++At.Index; Position && !At[0].empty() && At[0] != ">>>"; ++At.Index) {
    if (At[0] == "#if" || At[0] == "<")
      return std::nullopt;
    Nesting += is_contained({"(", "[", "{"}, At[0]) -
               is_contained({")", "]", "}"}, At[0]);
    Position -= Nesting == 0 && At[0] == ",";
  }
  if (Position || (At[1] != "," && At[1] != ">>>"))
    return std::nullopt;
  return fixedNumber(At, Source);
}

/// Looks for a reason why one remedy is unsafe; there is a method for each
/// kind.
class Review {
public:
  Review(const WholeProgram &Program, const SourceIndex &Source,
         const Remedy &Proposal, KernelRef Kernel, std::vector<Mention> Edited)
      : Program(Program), Source(Source), Proposal(Proposal), Kernel(Kernel),
        Edited(std::move(Edited)) {
    for (const Mention &Each : Source.mentionsOf(Kernel->Identifier))
      (isDeclaration(Each) ? Declarations : Uses).push_back(Each);
  }

  Reason bounds() const {
    for (const Mention &Use : Uses)
      if (Use.isConditional() &&
          Use.In->contains("cudaLaunchCooperativeKernel"))
        return "an #if branch may launch the kernel cooperatively, at " +
               Use.location();
    if (any_of(Edited, [](Mention At) {
          return At[-1] == "(" && At[1] == ")" &&
                 clang::isValidAsciiIdentifier(At[0]);
        }))
      return "nvcc ignores the attribute inside the parentheses of a name";
    // New numbers in an attribute that is already there compile as before.
    if (Proposal.Edits.front().Length == 0)
      if (Reason Why = newAttribute(
              {"__launch_bounds__", "__maxnreg__", "__block_size__"});
          !Why.empty())
        return Why;
    return Proposal.NewBlockLimit ? lowerLimit() : "";
  }

  Reason gridConstant() const {
    if (Source.includesHip())
      return "the source also builds with HIP, which lacks the attribute";
    if (Reason Why = newAttribute({"__grid_constant__"}); !Why.empty())
      return Why;
    for (const Mention &Each : Declarations)
      if (!isEdited(Each))
        return "nvcc needs it on the declaration at " + Each.location() +
               " too";
    if (!Kernel->IsInternal && Kernel->Declarations.size() == 1 &&
        !Program.isComplete() && Program.mayCallExternalCode())
      return "a file that was not analysed may declare the kernel too";
    if (any_of(Edited, castsAwayConst))
      return "the kernel may modify the parameter through a cast";
    if (none_of(Proposal.Edits, [](const Edit &Change) {
          return StringRef(Change.Text).ends_with("const ");
        }))
      return "";
    if (Source.varies(Kernel->Identifier))
      return "another build of the kernel may modify the parameter";
    if (any_of(Edited, [](Mention At) { return At.In->contains("decltype"); }))
      return "'const' may change what 'decltype' gives";
    if (mayHaveOtherInstantiations())
      return "another instantiation may modify the parameter";
    return "";
  }

  Reason optIn() const {
    if (Source.includesHip())
      return "the source also builds with HIP, which spells the call "
             "differently";
    Mention Launch = Edited.front();
    if (Reason Why = splitByDirective(); !Why.empty())
      return Why;
    if (!endsStatement(Launch[-1]) && Launch[-1] != "#if")
      return "the macro or pragma before the launch may apply to the new call";
    for (const SourceToken &Each : Mention{Launch.In, 0}.statement())
      if (Source.mayExpandTo(Each.Text, {"__device__", "__global__"}))
        return "device code cannot call 'cudaFuncSetAttribute'";
    for (const Mention &Each : Declarations)
      if (Each.isConditional() && Declarations.size() > 1)
        return "an #if branch may overload the kernel, at " + Each.location();

    // The call sets the limit for all later launches, and may lower it.
    for (AttributeCallRef Other : Program.attributeCallsOf(Kernel))
      if (Other.What->Attribute.value_or(FuncAttribute::MaxDynamicShared) ==
          FuncAttribute::MaxDynamicShared)
        return "the call may lower the limit that the kernel's other opt-in "
               "sets";
    if (Program.maySetExternally(Kernel))
      return "code that was not analysed may opt in to more, and the call "
             "would undo that";
    if (Uses.size() < 2)
      return "";
    for (const Mention &Use : Uses) {
      if ((Use.isConditional() || Source.isInVaryingMacro(Use)) &&
          Use.statement().data() != Launch.statement().data())
        return "the call may lower the limit for an #if branch, at " +
               Use.location();
      if (Use.statement().data() == Launch.statement().data() &&
          !launchArgument(Use, 2, Source) && Source.varyingCaller(*Use.In))
        return "in another build the size may be smaller, and the call would "
               "lower the limit for the kernel's other launches";
    }
    return "";
  }

  Reason padding() const {
    if (Source.varies(Kernel->Identifier))
      return "another build of the kernel may rely on the layout, or have no "
             "room for more";
    for (const Mention &Use : Uses)
      if (Use.isConditional())
        return "an #if branch may need the room, at " + Use.location();
    return mayHaveOtherInstantiations()
               ? "another instantiation may have no room for more"
               : "";
  }

  Reason cast() const {
    for (const SourceToken &Each : Edited.front().statement())
      if (Source.varies(Each.Text))
        return ("'" + Each.Text + "' may differ in another build").str();
    return splitByDirective();
  }

private:
  bool isDeclaration(Mention Name) const {
    StringRef Next = afterName(Name)[0];
    return Next == "(" && any_of(Name.statement(), [&](const SourceToken &T) {
             return Source.mayExpandTo(T.Text, {"__global__"});
           });
  }

  bool isEdited(Mention Name) const {
    return any_of(Edited, [&](Mention At) { return At.In == Name.In; });
  }

  bool isTemplate() const { return Kernel->Name.ends_with(">"); }

  bool mayLaunchExternally() const {
    return any_of(Program.kernelsAt(Kernel->Where), [&](KernelRef View) {
      return View->IsDefined && Program.mayLaunchExternally(View);
    });
  }

  bool mayHaveOtherInstantiations() const {
    bool IsInHeader = Kernel->Where.File != Kernel.In->File;
    return isTemplate() &&
           ((IsInHeader && !Program.isComplete()) || !varyingUse().empty());
  }

  /// True if a launch may take more than \p Limit threads on a GPU that this
  /// run did not check, as "k<<<1, Major >= 9 ? 1024 : 512>>>" does.
  bool blockDependsOnDevice(unsigned Limit) const {
    for (KernelRef View : Program.kernelsAt(Kernel->Where))
      for (LaunchRef Found : Program.launchesOf(View)) {
        const ValueGraph &Graph = Found.Within->Values;
        uint64_t Threads = 1;
        for (ValueId Extent : Found.What->Block)
          Threads *= Graph.constantAt(Extent).value_or(Limit + 1);
        if (Threads > Limit &&
            (Graph.dependsOn(Found.What->Block, {Op::DeviceAttribute}) ||
             Graph.dependsOn(Found.What->At.Guard, {Op::DeviceAttribute})))
          return true;
      }
    return false;
  }

  /// An #if in the middle of a statement may bind the edited text to code that
  /// this build skips, as in "#ifdef X / if (c) / #endif / launch".
  Reason splitByDirective() const {
    for (const Mention &At : Edited) {
      size_t End = At.statement().end() - At.In->Tokens.data();
      // Nothing binds across the end of a statement that every build has.
      Mention Each = At;
      while (Each.Index != 0 && (!endsStatement(Each[-1]) ||
                                 At.In->Tokens[Each.Index - 1].IsConditional))
        --Each.Index;
      for (; Each.Index != End; ++Each.Index)
        if (Each[0] == "#if" && !endsStatement(Each[-1]) && Each[-1] != "#if")
          return "an #if splits a statement here, and its other branch was not "
                 "compiled";
    }
    return "";
  }

  /// True if the body may write to the parameter that starts at \p At through a
  /// cast. That works on a copy, and is undefined on a __grid_constant__.
  static bool castsAwayConst(Mention At) {
    while (!is_contained({",", ")", "=", ""}, At[0]))
      At = afterName(At);
    StringRef Name = At[-1];
    for (; !At[0].empty(); ++At.Index) {
      if (At[0] == "const_cast")
        return true;
      // "(float *)Name", "(float *)&Name" or "(float &)Name".
      if (At[0] != ")" || (At[-1] != "*" && At[-1] != "&") ||
          At[At[1] == "&" || At[1] == "(" ? 2 : 1] != Name)
        continue;
      ptrdiff_t Back = -1;
      while (!is_contained({"(", "const", ""}, At[Back]))
        --Back;
      if (At[Back] != "const")
        return true;
    }
    return false;
  }

  /// False only if the text at \p At cannot compile as plain C++.
  bool hostCompilerMayRead(Mention At) const {
    const IndexedFile &File = *At.In->File;
    if (At.In->Tokens[At.Index].NeedsCuda)
      return false;
    // Such a macro builds the kernels for the CPU.
    if (!Source.declarationsOf("__global__").empty())
      return true;
    bool HasBranches = any_of(File.Declarations, [](const TopLevel &Each) {
      return any_of(Each.Tokens, [](const SourceToken &T) {
        return T.IsConditional || T.NeedsCuda;
      });
    });
    StringRef Extension = sys::path::extension(File.Path);
    if (Extension == ".cu" || File.Path == Kernel.In->File ||
        (Extension == ".cuh" && File.Path == Kernel->Where.File &&
         !HasBranches))
      return false;
    bool DeclaresIndexes = any_of(File.Includes, [](const auto &Header) {
      return Header.Name == "device_launch_parameters.h";
    });
    return none_of(File.Declarations, [&](const TopLevel &Each) {
      return !Each.IsMacro && any_of(Each.Tokens, [&](const SourceToken &T) {
        return !T.IsConditional && !T.NeedsCuda &&
               (T.Text == "<<<" ||
                (!DeclaresIndexes && Source.declarationsOf(T.Text).empty() &&
                 (T.Text == "threadIdx" || T.Text == "blockIdx")));
      });
    });
  }

  /// \p Conflicting are the attributes that nvcc rejects beside the new one.
  Reason newAttribute(ArrayRef<StringRef> Conflicting) const {
    for (const Mention &At : Edited) {
      if (hostCompilerMayRead(At))
        return "a host compiler may read " + At.location() +
               ", and may not know the attribute";
      for (const SourceToken &Each : At.statement())
        if (!is_contained(Conflicting, Each.Text) &&
            Source.mayExpandTo(Each.Text, Conflicting))
          return ("'" + Each.Text +
                  "' may add such an attribute in another build")
              .str();
    }
    for (const Mention &Each : Declarations)
      if (!isEdited(Each) &&
          (Each.isConditional() ||
           any_of(Each.statement(), [&](const SourceToken &T) {
             return Source.varies(T.Text) &&
                    Source.mayExpandTo(T.Text, Conflicting);
           })))
        return "another build may declare the kernel differently, at " +
               Each.location();
    return splitByDirective();
  }

  /// The location of a use of the kernel in code that may differ between
  /// builds; empty for none. A launch with at most \p Fits threads does not
  /// count.
  std::string varyingUse(unsigned Fits = 0) const {
    for (const Mention &Use : Uses)
      if (launchArgument(Use, 1, Source).value_or(~0U) > Fits &&
          Source.varyingCaller(*Use.In))
        return Use.location();
    return "";
  }

  Reason lowerLimit() const {
    unsigned Limit = *Proposal.NewBlockLimit;
    for (const Mention &Use : Uses)
      if (unsigned Threads = launchArgument(Use, 1, Source).value_or(0);
          Threads > Limit && Use.isConditional())
        return formatv("an #if branch launches {0} threads, at {1}", Threads,
                       Use.location());
    for (const Mention &Each : Declarations)
      if (!isEdited(Each) && Mention{Each.In, 0}[1] == "<" &&
          Mention{Each.In, 0}[2] == ">")
        return "the specialisation at " + Each.location() +
               " may inherit the bounds";
    if (blockDependsOnDevice(Limit))
      return "on another GPU the code may launch a larger block";
    if (Proposal.RegistersLimitBlock && !Source.varies(Kernel->Identifier) &&
        !mayHaveOtherInstantiations())
      return "";
    if (mayLaunchExternally())
      return "code that was not analysed may launch a larger block";
    if (std::string Where = varyingUse(Limit); !Where.empty())
      return "another build may launch a larger block, at " + Where;
    return "";
  }

  const WholeProgram &Program;
  const SourceIndex &Source;
  const Remedy &Proposal;
  KernelRef Kernel;
  std::vector<Mention> Edited;
  /// Of the kernel's name, in every branch.
  std::vector<Mention> Declarations, Uses;
};

} // namespace

FixSafety::FixSafety(const WholeProgram &Program,
                     std::vector<const CompileJob *> Jobs, SourceReader Read)
    : Program(Program), Jobs(std::move(Jobs)),
      Source(std::make_unique<SourceIndex>(this->Jobs, Read)) {}

FixSafety::~FixSafety() = default;

std::string FixSafety::whyUnsafe(const Remedy &Proposal,
                                 KernelRef Kernel) const {
  if (!Proposal.Risk.empty())
    return Proposal.Risk;
  std::vector<Mention> Edited;
  for (const Edit &Change : Proposal.Edits) {
    std::optional<Mention> At = Source->find(Change);
    if (!At)
      return "its file is included through a macro, so other builds could not "
             "be checked";
    Edited.push_back(*At);
  }
  Review Check(Program, *Source, Proposal, Kernel, Edited);
  switch (Proposal.Change) {
  case Remedy::Kind::Resize:
    return whyResizeIsUnsafe(Program, *Source, Edited);
  case Remedy::Kind::Bounds:
    return Check.bounds();
  case Remedy::Kind::OptIn:
    return Check.optIn();
  case Remedy::Kind::Guard:
    return "it changes what the program does with such an input";
  case Remedy::Kind::ElementSize:
    return "it takes more memory in every call, and another may have too "
           "little";
  case Remedy::Kind::Barrier:
    return "another launch or build may not bring all threads there";
  case Remedy::Kind::TailGuard:
    return "another launch may need the threads that it stops";
  case Remedy::Kind::Padding:
    return Check.padding();
  case Remedy::Kind::Cast:
    return Check.cast();
  case Remedy::Kind::GridConstant:
    for (const CompileJob *Job : Jobs)
      for (const BuildTarget &Built : Job->Targets)
        if (Built.Virtual.Version < 70)
          return "the build targets " + Built.Virtual.name() +
                 ", and the attribute needs sm_70";
    return Check.gridConstant();
  }
  llvm_unreachable("a remedy of no kind");
}

} // namespace rure
