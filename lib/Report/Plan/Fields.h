// How the plan's reports spell the values that they share.

#ifndef RURE_LIB_REPORT_PLAN_FIELDS_H
#define RURE_LIB_REPORT_PLAN_FIELDS_H

#include "rure/Plan/Plan.h"
#include "rure/Support/Paths.h"
#include "rure/Support/Text.h"

#include "llvm/Support/JSON.h"

namespace rure::fields {

/// Valid UTF-8, whatever bytes a symbol or a path holds.
llvm::json::Value text(llvm::StringRef Bytes);
llvm::json::Value textOrNull(llvm::StringRef Bytes);
void writeLocation(llvm::json::OStream &J,
                   const std::optional<Location> &Where);
/// name, identifier, displayName, compiler and location.
void writeKernelNames(llvm::json::OStream &J, const PlanInputKernel &Kernel);
/// error: null, or check, message and starts.
void writeLaunchError(llvm::json::OStream &J, const PlanInputLaunch &Launch);
/// occupancy, to four places, and limitedBy.
void writeOccupancy(llvm::json::OStream &J, const Occupancy &Result);
/// blockSize, activeBlocksPerSM, activeWarpsPerSM, occupancy and limitedBy.
void writePoint(llvm::json::OStream &J, unsigned BlockSize,
                const Occupancy &Result);

llvm::StringRef provenanceName(Provenance Source);
/// "solver.cu:12:17".
std::string locationText(const Location &Where);
/// "reduce<float> (solver.cu:12:17)".
std::string kernelTitle(const PlanInputKernel &Kernel);
/// ", with n = 1024", or empty.
std::string inputsText(const LaunchCosts &Costs);
/// "37.5%".
std::string percent(const Occupancy &Result);

} // namespace rure::fields

#endif // RURE_LIB_REPORT_PLAN_FIELDS_H
