// Where a toolkit may be, when nothing names one.

#ifndef RURE_LIB_TOOLKIT_PLACES_H
#define RURE_LIB_TOOLKIT_PLACES_H

#include <string>
#include <vector>

namespace rure {

/// In the order to try them. Most hold none.
std::vector<std::string> usualRoots();

} // namespace rure

#endif // RURE_LIB_TOOLKIT_PLACES_H
