// One choice of macros and of a register cap, as an autotuner would try it.

#ifndef RURE_COMMANDS_BUILDSETTING_H
#define RURE_COMMANDS_BUILDSETTING_H

#include "rure/Commands/CompileJob.h"

namespace rure {

struct BuildSetting {
  /// Names and values.
  std::vector<std::pair<std::string, std::string>> Macros;
  /// As -maxrregcount, where 0 removes the command's own. Nothing keeps that.
  std::optional<unsigned> RegisterCap;
};

/// It takes the place of what the command says of those macros and that cap.
void applySetting(const BuildSetting &Setting, CompileJob &Job);

} // namespace rure

#endif // RURE_COMMANDS_BUILDSETTING_H
