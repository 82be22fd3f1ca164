#include "ShapeComparisons.h"

#include "Markers.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace rure {

/// Extents past these are taken to be equal.
constexpr uint64_t MostAxes = 6;

static bool isShape(Value *V) { return asCallOf(V, marker::Shape); }

static bool comparesShape(Instruction &Inst) {
  return (asCallOf(&Inst, "memcmp") || asCallOf(&Inst, "bcmp")) &&
         isOnlyUsedInZeroEqualityComparison(&Inst) &&
         (isShape(Inst.getOperand(0)) || isShape(Inst.getOperand(1)));
}

bool expandShapeComparisons(Function &Code) {
  bool Changed = false;
  for (Instruction &Call : make_early_inc_range(instructions(Code))) {
    if (!comparesShape(Call))
      continue;
    IRBuilder<> Builder(&Call);
    Type *Extent = Builder.getInt64Ty();
    Value *Differs = Builder.getFalse();
    for (uint64_t Axis = 0; Axis != MostAxes; ++Axis) {
      auto ExtentOf = [&](unsigned Side) {
        return Builder.CreateLoad(
            Extent,
            Builder.CreateConstGEP1_64(Extent, Call.getOperand(Side), Axis));
      };
      // Two tensors may as well agree in the extents that they lack.
      Value *Exists = isShape(Call.getOperand(0)) && isShape(Call.getOperand(1))
                          ? Builder.getTrue()
                          : Builder.CreateICmpUGT(Call.getOperand(2),
                                                  Builder.getInt64(8 * Axis));
      Value *Left = ExtentOf(0), *Right = ExtentOf(1);
      Differs = Builder.CreateLogicalOr(
          Differs,
          Builder.CreateLogicalAnd(Exists, Builder.CreateICmpNE(Left, Right)));
    }
    Call.replaceAllUsesWith(Builder.CreateZExt(Differs, Call.getType()));
    Call.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace rure
