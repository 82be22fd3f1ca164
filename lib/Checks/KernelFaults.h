// What the checks of a kernel's runs share: their faults, and the words for
// threads and places.

#ifndef RURE_LIB_CHECKS_KERNELFAULTS_H
#define RURE_LIB_CHECKS_KERNELFAULTS_H

#include "Findings.h"

namespace rure {

/// None for a launch without code.
std::vector<const LaunchFault *> faultsOf(LaunchOnArch &Launch,
                                          llvm::ArrayRef<Fault::Kind> Kinds);

/// Null for memory that an argument points into.
const MemoryObject *variableOf(const LaunchOnArch &Launch, const Fault &Found);
/// Null for a variable, and where the launch says nothing of the pointer.
const PassedPointer *pointerOf(const LaunchOnArch &Launch, const Fault &Found);
/// The variable, or the parameter that holds the pointer.
std::string objectName(const LaunchOnArch &Launch, const Fault &Found);

/// "33", or "(1, 2)".
std::string rankText(const Scenario &In, unsigned Rank);
/// "thread 33", or "thread (1, 2) of block 7, in iteration 3,".
std::string threadText(const LaunchFault &Found, const Event &By,
                       bool WithBlock = true);
/// "'Tile[3][1]'", or "4 bytes at byte 4000".
std::string placeText(const LaunchOnArch &Launch, const Fault &Found);
inline const char *verbOf(bool Writes) { return Writes ? "writes" : "reads"; }
/// "256 threads", or "32 by 8 threads".
std::string blockText(const Scenario &In);

struct FaultReport {
  std::string Cause;
  Verbs Words;
  Statement With;
  std::string Detail;
  /// Where the mistake is the launch's, it is reported there, and this is the
  /// note at the kernel's instruction.
  std::string NoteInKernel = "";
};

DraftDetails &reportFault(LaunchOnArch &Launch, Findings &Out,
                          const LaunchFault &Found, FaultReport Said);

/// Nothing is added for an instruction without a place.
void noteAt(DraftDetails &Draft, const LaunchOnArch &Launch, Reg At,
            std::string Message);

/// Projects keep a device from a kernel that has no code for it, mostly by a
/// test that cannot be followed.
bool mayBeKeptFromDevice(LaunchOnArch &Launch);

/// Whether a fix in the kernel can be verified with the launch's own file.
inline bool mayEditKernel(const LaunchOnArch &Launch) {
  return Launch.Kernel->Source.In == &Launch.Values.In &&
         !Launch.Kernel->Source->InLibrary;
}

/// Proposes to multiply \p Size by "sizeof(Element)".
void proposeElementSize(DraftDetails &Draft, const Location &Where,
                        const SizeText &Size, const std::string &Element);

} // namespace rure

#endif // RURE_LIB_CHECKS_KERNELFAULTS_H
