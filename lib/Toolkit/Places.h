// Where a toolkit may be, when nothing names one.

#ifndef RURE_LIB_TOOLKIT_PLACES_H
#define RURE_LIB_TOOLKIT_PLACES_H

#include <string>
#include <vector>

namespace rure {

/// The directory above that of this program.
std::string ownPrefix();

/// Each in the order to try them, and the first before the second. Most hold no
/// toolkit.
std::vector<std::string> usualRoots();
std::vector<std::string> rootsInOtherEnvironments();

} // namespace rure

#endif // RURE_LIB_TOOLKIT_PLACES_H
