// The values in a kernel's code, as terms, for one thread of a launch in the
// first iteration of every loop.

#ifndef RURE_ANALYSIS_THREADOFLAUNCH_H
#define RURE_ANALYSIS_THREADOFLAUNCH_H

#include "rure/Analysis/LaunchOnArch.h"

namespace rure {

class ThreadOfLaunch {
public:
  using Index = std::array<Term, 3>;

  /// The launch must have code. The indexes are 64 bits wide.
  ThreadOfLaunch(LaunchOnArch &Launch, Index Thread, Index Block);

  /// As wide as the instruction.
  Term term(Reg Id);
  /// 64 bits wide: what it would be if no sum, product or conversion in it
  /// wrapped at 32 bits.
  Term withoutWrapping(Reg Id);
  /// The tests on the way to \p Block that the launch's inputs decide.
  Term decidedGuard(BlockId Block);

private:
  Term translate(Reg Id);
  std::optional<Term> leaf(const KernelInstruction &Inst);
  /// Nothing for a phi of more than two ways.
  std::optional<Term> choose(Reg Phi, Term (ThreadOfLaunch::*Read)(Reg));

  LaunchOnArch &Launch;
  const KernelCode &Code;
  Index Thread, Block;
  std::map<Reg, Term> Translated, Unwrapped;
  unsigned Depth = 0;
};

} // namespace rure

#endif // RURE_ANALYSIS_THREADOFLAUNCH_H
