#include "RoundUps.h"

#include "Markers.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace rure {

std::vector<RoundUp> roundUpsOfGrid(CallBase &Launch, HostValueReader &Reader) {
  std::vector<RoundUp> Found;
  SetVector<Value *> Reached;
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    Reached.insert(Launch.getArgOperand(marker::Grid + Axis));
  for (size_t I = 0; I != Reached.size(); ++I) {
    if (isa<CastInst, MinMaxIntrinsic>(Reached[I]))
      Reached.insert_range(cast<User>(Reached[I])->operand_values());
    auto *Quotient = dyn_cast<BinaryOperator>(Reached[I]);
    if (!Quotient || !is_contained({Instruction::SDiv, Instruction::UDiv,
                                    Instruction::AShr, Instruction::LShr},
                                   Quotient->getOpcode()))
      continue;
    auto *Sum = dyn_cast<BinaryOperator>(Quotient->getOperand(0));
    if (Sum && Sum->getOpcode() == Instruction::Add &&
        Sum->getType()->isIntegerTy(32) && Reader.locationOf(*Sum).Line != 0)
      Found.push_back(
          {Reader.read(Sum),
           Sum->hasNoSignedWrap() || Quotient->getOpcode() == Instruction::SDiv,
           Reader.locationOf(*Sum)});
  }
  return Found;
}

} // namespace rure
