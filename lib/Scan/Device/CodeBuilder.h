// Collects the instructions, objects and places of a KernelCode.

#ifndef RURE_LIB_SCAN_DEVICE_CODEBUILDER_H
#define RURE_LIB_SCAN_DEVICE_CODEBUILDER_H

#include "../Locator.h"
#include "rure/Program/KernelCode.h"

#include "llvm/IR/Instructions.h"

namespace rure {

class CodeBuilder {
public:
  CodeBuilder(llvm::Function &Kernel, Locator &Where);

  /// Later instructions are placed at \p Source.
  void setSource(const llvm::Instruction &Source) { Current = &Source; }
  /// One that is the same in all threads goes to no block, and is shared.
  Reg add(KernelInstruction Made);
  Reg constant(unsigned Bits, uint64_t Number);
  Reg arithmetic(Op Kind, unsigned Bits, std::vector<Reg> Operands);
  Reg special(SpecialRegister Read, unsigned Axis = 0);
  Reg compare(llvm::CmpInst::Predicate Predicate, Reg A, Reg B);

  /// An instruction must have been defined.
  Reg valueOf(llvm::Value *V);
  void define(const llvm::Value &V, Reg Id) { Values[&V] = Id; }
  /// 64 for what is wider, or no number at all.
  unsigned bitsOf(const llvm::Value &V) const;
  /// Gives the uniform instructions their final numbers.
  KernelCode finish();

  const llvm::DataLayout &Layout;
  KernelCode Code;

private:
  Reg translate(llvm::Value *V);
  Reg addressOf(llvm::Value &Variable, int64_t Offset);
  MemoryObject describe(llvm::Value &Variable) const;
  unsigned currentSite();

  Locator &Where;
  const llvm::Instruction *Current = nullptr;
  llvm::DenseMap<const llvm::Value *, Reg> Values;
  llvm::DenseMap<const llvm::Value *, unsigned> Objects;
  std::map<SourceSite, unsigned> Sites;
  std::vector<KernelInstruction> Uniform;
  std::map<std::tuple<Opcode, unsigned, unsigned, uint64_t, std::vector<Reg>>,
           Reg>
      UniformIndex;
};

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_CODEBUILDER_H
