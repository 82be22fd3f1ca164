// The values in a kernel's body, for any one thread of a launch.

#ifndef RURE_ANALYSIS_THREADOFLAUNCH_H
#define RURE_ANALYSIS_THREADOFLAUNCH_H

#include "rure/Analysis/LaunchOnArch.h"

namespace rure {

class ThreadOfLaunch : public Translator {
public:
  /// The last two are in the first iteration of every loop.
  enum class Which { Any, FirstOfLastBlock, Last };

  /// The launch must have a body.
  explicit ThreadOfLaunch(LaunchOnArch &Launch, Which Thread = Which::Any);

  /// \p Condition, for a thread that is one of the launch's.
  Term inLaunch(const Term &Condition);
  /// That the thread is the first on each axis whose extent is unknown, so that
  /// every launch has it.
  Term isSureToExist() const;

  /// Whether \p T is computed from the thread's indexes, its iterations, and
  /// the unknowns of \p Given alone.
  bool dependsOnlyOn(const Term &T, llvm::ArrayRef<Term> Given = {});
  /// Whether \p T tells the threads of a block apart, and not the blocks.
  bool selectsWithinBlock(const Term &T);

private:
  Term leaf(const ValueNode &Node) override;

  LaunchOnArch &Launch;
  Which Thread;
  std::vector<Term> ThreadIndex, BlockIndex, Iterations;
};

} // namespace rure

#endif // RURE_ANALYSIS_THREADOFLAUNCH_H
