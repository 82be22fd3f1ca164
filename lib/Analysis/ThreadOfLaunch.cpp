#include "rure/Analysis/ThreadOfLaunch.h"

#include "llvm/ADT/STLExtras.h"

namespace rure {

static bool isAmong(Solver &Terms, unsigned Unknown, llvm::ArrayRef<Term> Set) {
  return llvm::any_of(Set, [&](const Term &T) {
    return llvm::binary_search(Terms.unknownsIn(T), Unknown);
  });
}

ThreadOfLaunch::ThreadOfLaunch(LaunchOnArch &Launch, Which Thread)
    : Translator(Launch.Terms, Launch.body()->Values), Launch(Launch),
      Thread(Thread) {
  // Narrow unknowns keep the solver quick.
  auto IndexBelow = [&](const Quantity &Extent, const std::string &Name,
                        unsigned Bits) {
    return constantOf(Extent.Value) == 1
               ? Terms.number(0)
               : resized(Terms.namedUnknown(Name, Bits), 64);
  };
  for (unsigned Axis = 0; Axis != 3; ++Axis) {
    if (Thread != Which::Any) {
      ThreadIndex.push_back(Thread == Which::Last ? Launch.Block[Axis].Value - 1
                                                  : Terms.number(0));
      BlockIndex.push_back(Launch.Grid[Axis].Value - 1);
      continue;
    }
    ThreadIndex.push_back(
        IndexBelow(Launch.Block[Axis], "thread" + std::to_string(Axis), 10));
    BlockIndex.push_back(
        IndexBelow(Launch.Grid[Axis], "block" + std::to_string(Axis), 16));
  }
}

Term ThreadOfLaunch::inLaunch(const Term &Condition) {
  Term All = Condition && ule(Launch.Threads.Value,
                              Terms.number(Launch.Arch.MaxThreadsPerBlock));
  for (unsigned Axis = 0; Axis != 3; ++Axis) {
    All = All && ult(ThreadIndex[Axis], Launch.Block[Axis].Value);
    // A grid is mostly a quotient, which is costly and seldom matters.
    for (unsigned Index : Terms.unknownsIn(BlockIndex[Axis]))
      if (isAmong(Terms, Index, Condition))
        All = All && ult(BlockIndex[Axis], Launch.Grid[Axis].Value);
  }
  return All;
}

Term ThreadOfLaunch::isSureToExist() const {
  Term All = Terms.truth(true);
  for (unsigned Axis = 0; Axis != 3; ++Axis) {
    if (!constantOf(Launch.Block[Axis].Value))
      All = All && eq(ThreadIndex[Axis], 0);
    if (!constantOf(Launch.Grid[Axis].Value))
      All = All && eq(BlockIndex[Axis], 0);
  }
  return All;
}

bool ThreadOfLaunch::dependsOnlyOn(const Term &T, llvm::ArrayRef<Term> Given) {
  return llvm::all_of(Terms.unknownsIn(T), [&](unsigned Unknown) {
    return isAmong(Terms, Unknown, ThreadIndex) ||
           isAmong(Terms, Unknown, BlockIndex) ||
           isAmong(Terms, Unknown, Iterations) ||
           isAmong(Terms, Unknown, Given);
  });
}

bool ThreadOfLaunch::selectsWithinBlock(const Term &T) {
  auto Reads = [&](llvm::ArrayRef<Term> Index) {
    return llvm::any_of(Terms.unknownsIn(T), [&](unsigned Unknown) {
      return isAmong(Terms, Unknown, Index);
    });
  };
  return Reads(ThreadIndex) && !Reads(BlockIndex);
}

Term ThreadOfLaunch::leaf(const ValueNode &Node) {
  switch (Node.Kind) {
  case Op::ThreadIndex:
    return ThreadIndex[Node.Number];
  case Op::BlockIndex:
    return BlockIndex[Node.Number];
  case Op::BlockDim:
    return Launch.Block[Node.Number].Value;
  case Op::GridDim:
    return Launch.Grid[Node.Number].Value;
  case Op::Iteration:
    if (Thread != Which::Any)
      return Terms.number(0);
    return Iterations.emplace_back(
        Terms.namedUnknown("iteration" + std::to_string(Node.Number), 12));
  case Op::Cooperative:
    return Launch.isCooperative();
  default:
    break;
  }
  std::optional<Term> Passed = Launch.argument(Node.Number);
  return Passed ? *Passed : Terms.unknown(Node.Bits, nullptr);
}

} // namespace rure
