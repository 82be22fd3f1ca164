// Prints a sweep.

#ifndef RURE_REPORT_SWEEPREPORT_H
#define RURE_REPORT_SWEEPREPORT_H

#include "rure/Plan/Sweep.h"

#include "llvm/Support/raw_ostream.h"

namespace rure {

void writeSweepText(const Sweep &Swept, llvm::raw_ostream &OS);
void writeSweepJson(const Sweep &Swept, llvm::raw_ostream &OS);

} // namespace rure

#endif // RURE_REPORT_SWEEPREPORT_H
