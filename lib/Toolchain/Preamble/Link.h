// One precompiled header of a chain, and what clang does not keep in it.

#ifndef RURE_LIB_TOOLCHAIN_PREAMBLE_LINK_H
#define RURE_LIB_TOOLCHAIN_PREAMBLE_LINK_H

#include "../Session.h"
#include "OrderAudit.h"
#include "rure/Toolchain/HeaderFolders.h"

namespace rure {

struct Link {
  /// The key of its bytes. Nothing if the text does not compile by itself.
  std::optional<Digest> Bytes;
  /// All that it read, but for the searches that Probes stand for.
  Reads Read;
  /// What it looked for in the -I folders, and a digest of what was there. It
  /// serves any file whose own folders give the same.
  std::vector<std::string> Probes;
  Digest Answers = {};

  /// As numbers in the precompiled header.
  std::vector<uint64_t> UserDecls;
  /// The functions that it is an error to emit for this side.
  std::vector<uint64_t> WrongSideFunctions;
  std::vector<std::string> SystemFiles;
  bool UserCodeTestsArch = false;
  OrderRecord Order;
};
RURE_MEMBERS(Link, Bytes, Read, Probes, Answers, UserDecls, WrongSideFunctions,
             SystemFiles, UserCodeTestsArch, Order)

/// Parses the main file of \p Invocation. Leaves Answers open, and \p Bytes
/// empty after an error. \p Watch readies the record of the order.
Link compileLink(
    std::shared_ptr<clang::CompilerInvocation> Invocation, SessionFiles &Files,
    std::string &Bytes,
    llvm::function_ref<void(clang::CompilerInstance &, OrderRecord &)> Watch);

/// Gives \p Compiler, which is to load \p Links, what they left out. They must
/// outlive it.
void restoreLinks(clang::CompilerInstance &Compiler, llvm::ArrayRef<Link> Links,
                  SourceRoles &Roles);

HeaderFolders foldersOf(const clang::HeaderSearchOptions &Search);

} // namespace rure

#endif // RURE_LIB_TOOLCHAIN_PREAMBLE_LINK_H
