// Facts as text, for --dump-facts and for the tests of the scan. It is no
// stored format.
//
//   entry run (root)
//     %1 = unknown i32 external-call a.cu:4:7
//     %3 = slt i1 0, %1
//     launch a.cu:5:5 'fill' grid %1, 1, 1 block 256, 1, 1 shared 0
//       if %3

#ifndef RURE_PROGRAM_PRINT_H
#define RURE_PROGRAM_PRINT_H

#include "rure/Program/Unit.h"

namespace rure {

void printFacts(llvm::raw_ostream &OS, const Unit &File);

/// "a.cu:4:7"
std::string briefLocation(const Location &Where);

void printCode(llvm::raw_ostream &OS, const KernelCode &Code);

} // namespace rure

#endif // RURE_PROGRAM_PRINT_H
