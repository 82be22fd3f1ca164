// Reads the values and path conditions of one optimised function.

#ifndef RURE_LIB_SCAN_VALUEREADER_H
#define RURE_LIB_SCAN_VALUEREADER_H

#include "rure/Program/Value.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"

namespace rure {

/// The optimiser has done the evaluating; this only writes down what is left.
/// A value in a loop stands for that of the latest iteration.
class ValueReader {
public:
  ValueReader(llvm::Function &Code, ValueGraph &Graph);
  virtual ~ValueReader() = default;

  /// Whether read() takes values of this type: pointers, and integers of up to
  /// 64 bits.
  static bool canRead(const llvm::Value *V);
  ValueId read(llvm::Value *V);
  /// The same, sign-extended or truncated.
  ValueId readAs(llvm::Value *V, unsigned Bits);

  /// A condition that holds whenever \p Block runs.
  ValueId guard(llvm::BasicBlock *Block);
  /// That \p From goes on to its successor \p To.
  ValueId edge(llvm::BasicBlock *From, llvm::BasicBlock *To);
  /// \p Guard of \p Block, in the first iteration of the loops around it, and
  /// given that the counted loops before it end.
  ValueId inFirstIteration(llvm::BasicBlock *Block, ValueId Guard);
  /// The same \p Guard, where each earlier loop whose result it tests, such as
  /// a search of the command line, ends after one iteration or none. Only a
  /// solver can tell whether they can.
  ValueId afterShortRuns(llvm::BasicBlock *Block, ValueId Guard);
  bool alwaysFollows(llvm::BasicBlock *Later, llvm::BasicBlock *Earlier) const {
    return PostDominators.dominates(Later, Earlier);
  }

  bool alwaysPrecedes(llvm::BasicBlock *Earlier,
                      llvm::BasicBlock *Later) const {
    return Dominators.dominates(Earlier, Later);
  }

  std::optional<ValueId> valueIfRead(const llvm::Value *V) const {
    auto Found = Values.find(V);
    return Found == Values.end() ? std::nullopt : std::optional(Found->second);
  }
  ValueGraph &graph() const { return Graph; }

  /// The reachable blocks, each before those that it leads to.
  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return Blocks; }

protected:
  /// What only the host or the device side knows how to read.
  virtual std::optional<ValueId> readSpecial(llvm::Value *V) = 0;
  /// Stands for \p V, or for an event at it. Without \p Why, the guess is
  /// whatever \p V is computed from.
  virtual ValueId unknown(llvm::Value &V, unsigned Bits,
                          std::optional<Approximation::Kind> Why) = 0;

  const llvm::LoopInfo &loops() const { return Loops; }

  ValueGraph &Graph;

private:
  std::optional<ValueId> translate(llvm::Value *V);
  std::optional<ValueId> readCompare(llvm::ICmpInst &Compare);
  ValueId compare(llvm::CmpInst::Predicate Predicate, ValueId A, ValueId B);
  std::optional<ValueId> readPhi(llvm::PHINode &Phi);
  std::optional<ValueId> readTableEntry(llvm::LoadInst &Load);

  bool isForward(llvm::BasicBlock *From, llvm::BasicBlock *To) const;
  void assumeLoopEnds(llvm::Loop &Ended, ValueId Counter,
                      ValueGraph::Substitution &Given);
  /// That no iteration of \p Ended leaves it by a way that misses \p Block.
  ValueId staysUntilEnd(llvm::Loop &Ended, llvm::BasicBlock *Block);
  /// \p Guard, in a run in which \p Ended has one iteration or none.
  ValueId afterShortRun(llvm::Loop &Ended, ValueId Guard);
  /// That \p To is entered from \p From, once To's dominator runs.
  ValueId entered(llvm::BasicBlock *From, llvm::BasicBlock *To);
  /// That \p Block runs, once its immediate dominator does.
  ValueId afterDominator(llvm::BasicBlock *Block);

  llvm::DominatorTree Dominators;
  llvm::PostDominatorTree PostDominators;
  llvm::LoopInfo Loops;
  std::vector<llvm::BasicBlock *> Blocks;
  llvm::DenseMap<llvm::BasicBlock *, unsigned> Order;
  llvm::DenseMap<llvm::Value *, ValueId> Values;
  llvm::DenseMap<llvm::BasicBlock *, ValueId> Guards, Steps;
  /// The unknowns that stand for a variable that a loop changes.
  llvm::DenseMap<ValueId, llvm::PHINode *> Counters;
  llvm::DenseMap<llvm::Loop *, ValueId> RunsOnce;
  unsigned Depth = 0;
};

} // namespace rure

#endif // RURE_LIB_SCAN_VALUEREADER_H
