#include "../BoundsRemedy.h"
#include "../Check.h"

#include "llvm/ADT/StringExtras.h"

using llvm::formatv;

namespace rure {

extern const OptionInfo MinimumBytes = {
    .Name = "rure-local-memory.MinimumBytes",
    .Help = "The fewest bytes of spills, a variable or a parameter to report"};

static constexpr size_t MostNotes = 3;
/// Defaults of MinimumBytes. A few words on the stack stay in the cache.
static constexpr unsigned MinSpillBytes = 32, MinVariableBytes = 48;

/// With registers to spare, what a callee spills is only what the calling
/// convention has it save.
static bool onlySavesRegisters(const CompiledKernel &Compiled) {
  constexpr unsigned Step = 8;
  return Compiled.Uses.SpillStoreBytes == 0U &&
         *Compiled.Uses.Registers + Step <=
             Compiled.Attributes.RegisterCap.value_or(MaxRegistersPerThread) &&
         !Compiled.Attributes.MaxThreads;
}

static void checkSpills(const KernelOnArch &Kernel, Findings &Out) {
  const CompiledKernel &Compiled = *Kernel.Compiled;
  uint64_t Stores = Compiled.Uses.spillStores();
  if (Stores == 0 ||
      Stores < Out.Options[MinimumBytes].value_or(MinSpillBytes) ||
      onlySavesRegisters(Compiled) ||
      (Kernel.SecondOpinion && Kernel.SecondOpinion->Uses.spillStores() == 0))
    return;
  uint64_t Loads = Compiled.Uses.SpillLoadBytes.value_or(0) +
                   Compiled.Uses.CalleeSpillLoadBytes.value_or(0);
  bool IsCapped =
      Compiled.Attributes.MaxThreads || Compiled.Attributes.MaxRegisters;
  DraftDetails &Found = Out.warn(
      Kernel, "spills",
      state("spills", "{0} spills registers to local memory", Kernel),
      formatv("{0} bytes of stores and {1} of loads, at {2}{3}", Stores, Loads,
              Kernel.registersText(), IsCapped ? " under its bounds" : ""));
  Found.WantsSecondOpinion = true;
  Found.WantsSpillLines = Compiled.SpillLines.empty();
  for (const SpillLine &Line :
       llvm::ArrayRef(Compiled.SpillLines).take_front(MostNotes))
    Found.Notes.push_back(
        {{Line.File, Line.Line, 1}, "registers spill around this line"});
}

static void checkStackVariables(const KernelOnArch &Kernel, Findings &Out) {
  if (!Kernel.Body)
    return;
  // ptxas, or the compiler that measured the kernel, may have found registers.
  uint64_t Stack = Kernel.Compiled->Uses.StackBytes;
  uint64_t Room = Kernel.SecondOpinion
                      ? std::min(Stack, Kernel.SecondOpinion->Uses.StackBytes)
                      : Stack;
  std::vector<std::string> Names;
  std::vector<Note> Declarations;
  uint64_t Bytes = 0;
  for (const StackVariable &Variable : Kernel.Body->StackVariables) {
    if (Variable.Bytes < Out.Options[MinimumBytes].value_or(MinVariableBytes) ||
        Variable.Bytes > Room)
      continue;
    Bytes += Variable.Bytes;
    Names.push_back(Variable.Name);
    Declarations.push_back(
        {Variable.Where,
         "'" + Variable.Name +
             "' is indexed at run time, or its address is passed on"});
  }
  if (Names.empty())
    return;
  Statement Headline = state("variables", "{0} keeps '{1}' in local memory",
                             Kernel, llvm::join(Names, "', '"));
  Headline.What.Arguments.pop_back();
  for (const std::string &Name : Names)
    Headline.What.Arguments.push_back(argumentOf(Name));
  DraftDetails &Found =
      Out.warn(Kernel, "stack", std::move(Headline),
               formatv("it is {0} bytes of a {1}-byte stack{2}",
                       std::min(Bytes, Stack), Stack, Kernel.compilerText()));
  Found.WantsSecondOpinion = true;
  Found.Route = std::move(Declarations);
}

/// Local memory is as slow as global memory. What printf and the slow paths of
/// maths functions put there is not the author's to change, and what only one
/// of two compilers puts there may never ship.
static void checkLocalMemory(const KernelOnArch &Kernel, Findings &Out) {
  if (!Kernel.isTunable())
    return;
  checkSpills(Kernel, Out);
  checkStackVariables(Kernel, Out);
}

extern const Check LocalMemoryCheck = {
    .Info = {.Name = "rure-local-memory",
             .Summary = "Register spills, and arrays on the stack",
             .Options = MinimumBytes},
    .ReadsBodies = true,
    .OnKernel = checkLocalMemory};

} // namespace rure
