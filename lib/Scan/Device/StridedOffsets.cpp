#include "StridedOffsets.h"

#include "DeviceValueReader.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rure {

/// \p Root, and what it is a sum or a product of, as far as a budget goes.
static SetVector<Value *> termsOf(Value *Root) {
  constexpr size_t MostTerms = 48;
  SetVector<Value *> Terms;
  Terms.insert(Root);
  for (size_t I = 0; I != std::min(Terms.size(), MostTerms); ++I)
    if (auto *Operation = dyn_cast<BinaryOperator>(Terms[I]);
        Operation &&
        is_contained({Instruction::Add, Instruction::Sub, Instruction::Or,
                      Instruction::Mul, Instruction::Shl},
                     Operation->getOpcode()))
      Terms.insert_range(Operation->operand_values());
  return Terms;
}

/// The outermost, where products nest.
static Instruction *productIn(Value *Offset) {
  auto IsBlockIndex = [](Value *V) {
    std::optional<ValueNode> Register = gridRegister(V);
    return Register && Register->Kind == Op::BlockIndex;
  };
  for (Value *Term : termsOf(Offset))
    if (match(Term, m_Mul(m_Value(), m_Value())))
      if (SetVector<Value *> Factors = termsOf(Term);
          any_of(Factors, IsBlockIndex) && any_of(Factors, IsaPred<Argument>))
        return cast<Instruction>(Term);
  return nullptr;
}

static void collect(Value *Index, uint64_t Bytes, unsigned Depth,
                    std::vector<NarrowOffset> &Found) {
  constexpr unsigned Deepest = 4;
  Value *A = nullptr, *B = nullptr;
  uint64_t Factor = 0;
  match(Index, m_ZExtOrSExtOrSelf(m_Value(A)));
  if (A->getType()->isIntegerTy(32)) {
    if (Instruction *Product = productIn(A))
      Found.push_back(
          {A, Product,
           !isa<ZExtInst>(Index) || cast<ZExtInst>(Index)->hasNonNeg(), Bytes});
  } else if (Depth == Deepest) {
    return;
  } else if (match(Index, m_Shl(m_Value(A), m_ConstantInt(Factor)))) {
    collect(A, Bytes << (Factor % 64), Depth + 1, Found);
  } else if (match(Index, m_AddLike(m_Value(A), m_Value(B)))) {
    collect(A, Bytes, Depth + 1, Found);
    collect(B, Bytes, Depth + 1, Found);
  }
}

std::vector<NarrowOffset> stridedOffsetsOf(GetElementPtrInst &Address) {
  std::vector<NarrowOffset> Found;
  const DataLayout &Layout = Address.getDataLayout();
  SmallMapVector<Value *, APInt, 4> Indexes;
  APInt Fixed(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
  if (isa<Argument, LoadInst>(getUnderlyingObject(&Address)) &&
      Address.collectOffset(Layout, Fixed.getBitWidth(), Indexes, Fixed))
    for (auto &[Index, Stride] : Indexes)
      if (Stride.isStrictlyPositive())
        collect(Index, Stride.getZExtValue(), 0, Found);
  return Found;
}

} // namespace rure
