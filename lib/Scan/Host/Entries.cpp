#include "Entries.h"

#include "Addresses.h"
#include "Arguments.h"
#include "DeviceGates.h"
#include "GraphNodes.h"
#include "HiddenCallers.h"
#include "HostModule.h"
#include "Markers.h"
#include "Recovery.h"
#include "RoundUps.h"
#include "SourceNames.h"

#include "clang/AST/DeclCXX.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace rure {
namespace {

using Guess = Approximation::Kind;

/// What the readers of all entries of a file share.
struct FileContext : HostContext {
  FileContext(HostModule &Host, SourceNames &Names, Catalog &Known,
              ArrayRef<std::string> Followed)
      : HostContext(Host, Names.Where, Known), Names(Names), Followed(Followed),
        Gates(*this), Callbacks(*this),
        MayChangeState(mayChangeRuntimeState(Host)),
        StatusReaders(functionsReaching(
            Host.code(),
            [&](const Function &Code) {
              return Code.getName() == "cudaGetLastError" ||
                     Code.getName() == "cudaPeekAtLastError" ||
                     (Host.isExternal(Code) && !Code.doesNotReturn());
            })),
        Launchers(functionsReaching(Host.code(), [&](const Function &Code) {
          return Code.getName() == marker::Launch ||
                 is_contained(Followed, Code.getName());
        })) {}

  bool isFollowed(Instruction &Inst) const {
    return any_of(Followed,
                  [&](StringRef Name) { return asCallOf(&Inst, Name); });
  }

  SourceNames &Names;
  ArrayRef<std::string> Followed;
  DeviceGates Gates;
  HiddenCallers Callbacks;
  FunctionSet MayChangeState;
  /// The functions that may read the status of an earlier launch.
  FunctionSet StatusReaders;
  FunctionSet Launchers;
};

struct KernelChoice {
  std::optional<unsigned> Kernel;
  ValueId Guard;
};

class EntryReader {
public:
  EntryReader(Function &Code, FileContext &File, Entry &Result)
      : Code(Code), File(File), Result(Result), Graph(Result.Values),
        Reader(Code, Graph, File), Order(Reader.blocks(), File.MayChangeState),
        Recovery(Reader, Order, File.Launchers),
        Names(Code, File.Names, Reader), Arguments(Reader) {}

  void read() {
    std::optional<Approximation> Called = File.Callbacks.guessAtCallOf(Code);
    if (!Called)
      Called = File.Gates.inConstructorFor(Code);
    ValueId StillRunning =
        Called ? Graph.unknown(1, Called) : Graph.truth(true);
    for (CallBase *Call : Order.calls()) {
      Running[Call] = StillRunning;
      if (asCallOf(Call, marker::AttributeCall))
        readAttributeCall(*Call);
      else if (File.isFollowed(*Call))
        readOutsideCall(*Call);
      if (File.Gates.mayBeExternalGate(*Call))
        ExternalGates.push_back(Call);
      if (ValueId Stops = File.Gates.mayStop(*Call, Reader);
          Graph.constantAt(Stops) != 0) {
        Stops = Graph.both(Reader.guard(Call->getParent()), Stops);
        ValueId Returns = Graph.unknown(
            1, Approximation{Guess::MayNotReturn, Reader.locationOf(*Call)});
        StillRunning = Graph.both(StillRunning,
                                  Graph.either(Graph.negation(Stops), Returns));
      }
    }
    CallBase *Passed = nullptr;
    for (CallBase *Call : Order.calls())
      if (asCallOf(Call, marker::Arguments))
        Passed = Call;
      else if (asCallOf(Call, marker::Launch))
        readLaunch(*Call, std::exchange(Passed, nullptr));
      else if (asCallOf(Call, marker::Pointer) &&
               !isa<Constant>(Call->getArgOperand(0)))
        Result.Allocations.push_back(Reader.read(Call->getArgOperand(0)));
    Result.Inputs = std::move(Reader.Inputs.Found);
  }

private:
  void setGuard(Step &At, CallBase &Call, ValueId Guard) {
    At.Guard = Guard;
    At.FirstGuard = Reader.afterShortRuns(
        Call.getParent(), Reader.inFirstIteration(Call.getParent(), Guard));
    Reader.markRelatedValues(At.Guard);
    if (At.FirstGuard != At.Guard)
      Reader.markRelatedValues(At.FirstGuard);
    At.TestedElsewhere = Reader.Inputs.testedElsewhere(Guard);
    append_range(At.TestedElsewhere, Names.assertedAt(Call, At.Names));
    At.MayStopIn.clear();
    SmallPtrSet<Value *, 4> Named;
    for (CallBase *Gate : ExternalGates)
      if (Gate != &Call && Paths.mayPrecede(*Gate, Call) &&
          Named.insert(Gate->getCalledOperand()).second)
        At.MayStopIn.push_back({Guess::MayNotReturn,
                                Reader.locationOf(*Gate),
                                {Gate->getCalledOperand()->getName().str()}});
  }

  ValueId guardOf(CallBase &Call) {
    return Graph.both(Running[&Call], Reader.guard(Call.getParent()));
  }

  /// Splits a kernel pointer that is one of several.
  std::vector<KernelChoice> kernelsOf(CallBase &Call) {
    constexpr size_t MostChoices = 256;
    std::vector<KernelChoice> Choices;
    SmallVector<std::pair<ValueId, ValueId>> Pending{
        {Reader.read(Call.getArgOperand(marker::KernelAddress)),
         guardOf(Call)}};
    while (!Pending.empty()) {
      auto [Address, Guard] = Pending.pop_back_val();
      ValueNode Node = Graph[Address];
      if (Node.Kind == Op::Select && Choices.size() < MostChoices) {
        ValueId Condition = Node.Operands[0];
        Pending.emplace_back(Node.Operands[2],
                             Graph.both(Guard, Graph.negation(Condition)));
        Pending.emplace_back(Node.Operands[1], Graph.both(Guard, Condition));
      } else if (Node.Kind == Op::Kernel) {
        Choices.push_back({Node.Number, Guard});
      } else if (Graph.constantAt(Address) != 0) {
        Choices.push_back({std::nullopt, Guard});
      }
    }
    return Choices;
  }

  void readOutsideCall(CallBase &Call) {
    std::optional<Step> At = File.Where.chain(Call.getDebugLoc());
    if (!At)
      return;
    setGuard(*At, Call, guardOf(Call));
    At->Handling = Recovery.of(Call).What;
    OutsideCall &Found = Result.Calls.emplace_back();
    Found.At = std::move(*At);
    Found.Callee = Call.getCalledFunction()->getName();
    Arguments.read(Call, Found);
    Found.At.Names = Names.namesAt(
        Call, passedValues(Found.Arguments, Found.Pointers), Found.At.Guard);
  }

  void readAttributeCall(CallBase &Call) {
    // One inside a system library still counts, though it has no location.
    AttributeCall Found;
    Found.At = File.Where.chain(Call.getDebugLoc()).value_or(Step());
    if (auto *Attribute = dyn_cast<ConstantInt>(Call.getArgOperand(1)))
      Found.Attribute = static_cast<FuncAttribute>(Attribute->getZExtValue());
    Found.Value = Reader.read(Call.getArgOperand(2));
    Found.At.Names = Names.namesAt(Call, Found.Value, guardOf(Call));
    if (!Call.use_empty()) {
      RecoveryReader::Handling Failed = Recovery.of(Call);
      Found.At.Handling = Failed.What;
      // Unless it costs a launch and is passed on, it may be a way to learn
      // whether there is room.
      if (!Failed.SkipsLaunch || !(Failed.IsReturned || Failed.Aborts))
        Found.At.Handling = std::max(Failed.What, OnFailure::MayRecover);
    }
    for (const KernelChoice &Choice : kernelsOf(Call)) {
      Found.Kernel = Choice.Kernel;
      setGuard(Found.At, Call, Choice.Guard);
      Result.AttributeCalls.push_back(Found);
      AttributeCallMarkers.push_back(&Call);
    }
  }

  /// A size that is read from a variable before it is set is 0, which fails
  /// too, so only the value that it is set to matters.
  ValueId extentAt(CallBase &Call, unsigned Operand) {
    ValueId Extent = Reader.read(Call.getArgOperand(Operand));
    if (const ValueNode &Choice = Graph[Extent]; Choice.Kind == Op::Select)
      if (const ValueNode &Unset = Graph[Choice.Operands[2]];
          Unset.Kind == Op::Incidental &&
          Graph.constantAt(Unset.Operands[0]) == 0)
        return Choice.Operands[1];
    return Extent;
  }

  void readLaunch(CallBase &Call, CallBase *Passed) {
    std::optional<Step> At = File.Where.chain(Call.getDebugLoc());
    // A library's function that the program uses, and that was not folded.
    if (!At && Call.getDebugLoc() && !Code.use_empty())
      At.emplace().Where = File.Where.of(*Call.getDebugLoc());
    if (!At)
      return;
    Launch Found;
    Found.At = *At;
    Found.Site = File.Known.site(At->Where);
    Found.At.Where = File.Known.Facts.Sites[Found.Site].Where;
    Found.Form = static_cast<LaunchForm>(
        cast<ConstantInt>(Call.getArgOperand(marker::Form))->getZExtValue());
    for (unsigned Axis = 0; Axis != 3; ++Axis) {
      Found.Grid[Axis] = extentAt(Call, marker::Grid + Axis);
      Found.Block[Axis] = extentAt(Call, marker::Block + Axis);
    }
    Found.SharedBytes = Reader.read(Call.getArgOperand(marker::SharedBytes));
    for (auto [Index, Slot] : enumerate(Found.Attributes.values()))
      *Slot = Reader.read(Call.getArgOperand(marker::Attributes + Index));
    if (Found.Form == LaunchForm::GraphNode)
      followGraphNode(Call, Order, Reader, Found);
    Found.OnDefaultStream =
        isa<ConstantPointerNull>(Call.getArgOperand(marker::Stream));
    Found.StatusRead = isStatusRead(Call);
    auto [Handling, IsReturned, SkipsLaunch, Aborts] = Recovery.of(Call);
    Found.At.Handling = Handling;
    Found.StatusReturned = IsReturned;
    auto [Earlier, Latest] =
        Order.definitionsReaching(Call, AttributeCallMarkers);
    Found.EarlierAttributeCalls = std::move(Earlier);
    Found.LatestAttributeCalls = std::move(Latest);

    ValueId Guard = guardOf(Call);
    if (Passed && Reader.alwaysPrecedes(Passed->getParent(), Call.getParent()))
      Arguments.read(*Passed, Found);
    for (PassedPointer &Each : Found.Pointers) {
      Each.Offset = Graph.assuming(Guard, Each.Offset);
      if (Each.Bytes)
        Each.Bytes = Graph.assuming(Guard, *Each.Bytes);
    }
    for (ValueId &Id : make_second_range(Found.Arguments))
      Id = Graph.assuming(Guard, Id);
    for (ValueId *Id : Found.configuration())
      *Id = Graph.assuming(Guard, *Id);
    std::vector<ValueId> Used = std::as_const(Found).configuration();
    append_range(Used, Found.passed());
    Found.At.Names = Names.namesAt(Call, Used, Guard);
    Found.RoundUps = roundUpsOfGrid(Call, Reader);
    // Where a failure ends the loop, each iteration must work.
    bool IsJudgedAlone = !Call.use_empty() && Handling == OnFailure::Fails;
    for (const KernelChoice &Choice : kernelsOf(Call)) {
      Found.Kernel = Choice.Kernel;
      setGuard(Found.At, Call, Choice.Guard);
      Launch Own = Found;
      if (Choice.Kernel)
        matchParameters(File.Known.Facts.Kernels[*Choice.Kernel], Own);
      auto [Known, IsNew] = Copies.try_emplace(
          {Call.getDebugLoc().get(), Choice.Kernel, Handling},
          Result.Launches.size());
      if (IsNew || IsJudgedAlone)
        Result.Launches.push_back(std::move(Own));
      else
        mergeIterations(Result.Launches[Known->second], Own);
    }
  }

  /// The iterations of an unrolled loop are alternatives of one launch.
  void mergeIterations(Launch &Into, const Launch &Next) {
    ValueId IsNext = Graph.input(1);
    auto Merge = [&](ValueId &Old, ValueId New) {
      Old = Graph.select(IsNext, New, Old);
    };
    Merge(Into.At.Guard, Next.At.Guard);
    Merge(Into.At.FirstGuard, Next.At.FirstGuard);
    for (auto [Old, New] :
         zip_equal(Into.configuration(), Next.configuration()))
      Merge(*Old, New);
    // An argument may be known in some iterations only.
    ArgumentValues Common;
    for (auto [Position, Old] : Into.Arguments)
      for (auto [Other, New] : Next.Arguments)
        if (Other == Position)
          Merge(Common.emplace_back(Position, Old).second, New);
    Into.Arguments = std::move(Common);
    erase_if(Into.Pointers, [&](PassedPointer &Old) {
      auto New =
          std::ranges::find(Next.Pointers, Old.Slot, &PassedPointer::Slot);
      if (New == Next.Pointers.end() || New->Identity != Old.Identity)
        return true;
      Merge(Old.Offset, New->Offset);
      return false;
    });
    append_range(Into.At.Names, Next.At.Names);
    append_range(Into.At.TestedElsewhere, Next.At.TestedElsewhere);
    Into.Executes = std::max(Into.Executes, Next.Executes);
    if (Into.LatestAttributeCalls != Next.LatestAttributeCalls)
      Into.LatestAttributeCalls.clear();
    for (unsigned Index : Next.EarlierAttributeCalls)
      if (!is_contained(Into.EarlierAttributeCalls, Index))
        Into.EarlierAttributeCalls.push_back(Index);
  }

  bool isStatusRead(CallBase &Call) {
    auto Reads = [&](const Instruction &Inst) {
      return callsOneOf(Inst, File.StatusReaders);
    };
    if (!LeadToReader)
      LeadToReader = blocksReaching(Code, Reads);
    BasicBlock *Own = Call.getParent();
    return !Call.use_empty() || Call.hasFnAttr(marker::Checked) ||
           std::any_of(Call.getIterator(), Own->end(), Reads) ||
           any_of(successors(Own), [&](BasicBlock *Next) {
             return LeadToReader->contains(Next);
           });
  }

  Function &Code;
  FileContext &File;
  Entry &Result;
  ValueGraph &Graph;
  HostValueReader Reader;
  Timeline Order;
  RecoveryReader Recovery;
  NameReader Names;
  ArgumentReader Arguments;
  /// That the function is called, and no earlier call has ended the program.
  DenseMap<CallBase *, ValueId> Running;
  std::vector<CallBase *> ExternalGates;
  Precedence Paths;
  /// One for each of Entry::AttributeCalls.
  std::vector<CallBase *> AttributeCallMarkers;
  std::map<std::tuple<const DILocation *, std::optional<unsigned>, OnFailure>,
           size_t>
      Copies;
  std::optional<BlockSet> LeadToReader;
};

/// What other files may want to know of the symbols that this one defines.
void describeExports(FileContext &File) {
  HostFacts &Facts = File.Known.Facts;
  for (const std::string &Name : Facts.Defines) {
    const Function &Code = *File.Host.code().getFunction(Name);
    if (File.Gates.returnsOnAnyDevice(Code))
      Facts.ReturnOnAnyDevice.push_back(Name);
    if (!File.Sources.readsOutside(Code))
      Facts.Determined.push_back(Name);
  }
  for (const GlobalVariable &Variable : File.Host.code().globals())
    if (Variable.hasExternalLinkage() && Variable.hasInitializer())
      Facts.Determined.push_back(Variable.getName().str());
  sort(Facts.Determined);
  Facts.StartUpGates = File.Gates.atStartUp();
}

} // namespace

void readEntries(HostModule &Host, const FunctionSet &Folded,
                 ArrayRef<std::string> Followed, SourceNames &Names,
                 Catalog &Known) {
  FileContext File(Host, Names, Known, Followed);
  describeExports(File);
  for (Function &Code : Host.code()) {
    // One that is left only to be compared with is in its callers' entries.
    bool IsOnlyNamed = !addressEscapes(Code);
    if ((IsOnlyNamed && Folded.contains(&Code) &&
         Code.isDiscardableIfUnused()) ||
        none_of(instructions(Code), [&](Instruction &Inst) {
          return asCallOf(&Inst, marker::Launch) ||
                 asCallOf(&Inst, marker::AttributeCall) ||
                 File.isFollowed(Inst);
        }))
      continue;
    Entry &Found = Known.Facts.Entries.emplace_back();
    if (!Code.isDiscardableIfUnused())
      Found.Symbol = Code.getName();
    const clang::FunctionDecl *Declaration = Host.declOf(Code);
    if (Declaration)
      Found.Name = Declaration->getNameAsString();
    // clang drops a call under a condition that is plainly false.
    bool IsCalled =
        Folded.contains(&Code) || (Declaration && Declaration->isReferenced() &&
                                   !Code.isDiscardableIfUnused() &&
                                   !isa<clang::CXXMethodDecl>(Declaration));
    if (Code.getName() == "main")
      Found.Kind = Entry::Role::Main;
    else if (IsCalled && IsOnlyNamed)
      Found.Kind = Entry::Role::Shared;
    EntryReader(Code, File, Found).read();
  }
}

} // namespace rure
