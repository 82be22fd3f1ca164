// Finds or makes the precompiled headers that one file can start from: the
// prelude's, the libraries', those that it shares with other files, and its
// own.

#ifndef RURE_LIB_TOOLCHAIN_PREAMBLE_CHAIN_H
#define RURE_LIB_TOOLCHAIN_PREAMBLE_CHAIN_H

#include "Link.h"
#include "rure/Cache/Store.h"
#include "rure/Toolchain/Opening.h"

namespace rure {

/// Texts that take the place of files.
using Replacements =
    std::vector<std::pair<std::string, std::unique_ptr<llvm::MemoryBuffer>>>;

/// It must outlive the compiler that it is attached to.
class PreambleChain {
public:
  PreambleChain(const PreambleOptions &Options, SessionFiles &Files,
                const Replacements &Overlays)
      : Options(Options), Kept(Options.Folder), Files(Files),
        Overlays(Overlays) {}

  void attachTo(clang::CompilerInstance &Compiler, SourceRoles &Roles);
  /// After the compile: it may differ from one with the libraries in place.
  bool orderMattered() const { return Order.Mattered; }

private:
  /// What one link compiles, after the links before it.
  struct Piece {
    std::string File;
    std::string Text;
    /// Of Text, which the links before it cover.
    unsigned Covered = 0;
    bool IsLibraries = false;
  };
  enum class Search { Found, Missing, Unusable };

  std::optional<std::string> overlayOf(llvm::StringRef Path) const;
  bool readMainFile();
  Opening readOpeningInFull();
  static Piece pieceOf(llvm::ArrayRef<OpeningStep> Steps, bool IsLibraries);
  unsigned addSteps(llvm::ArrayRef<OpeningStep> Steps, bool IsLibraries,
                    std::vector<unsigned> Wanted, bool WantsAll);
  void addOpening(const Opening &Start);
  OrderSoFar orderSoFar() const;
  bool add(const Piece &Next, bool MayCompile);
  Search find(Digest &Key);
  void compile(const Piece &Next, Digest Key);
  Digest answersTo(llvm::ArrayRef<std::string> Probes);
  bool isOverlaid(const Link &Candidate) const;
  void startFromLinks(clang::CompilerInvocation &Invocation, SessionFiles &Into,
                      unsigned Skipped) const;

  const PreambleOptions &Options;
  Store Kept;
  SessionFiles &Files;
  const Replacements &Overlays;
  FileStates Now;

  const clang::CompilerInvocation *Plain = nullptr;
  std::string MainFile;
  std::unique_ptr<llvm::MemoryBuffer> MainText;
  /// Of the options, then of the last link's bytes.
  Digest Base = {};
  /// How much of the main file the links cover.
  unsigned Covered = 0;
  std::vector<Link> Links;
  std::vector<Store::Entry> Bytes;
  OrderRecord Order;
};

} // namespace rure

#endif // RURE_LIB_TOOLCHAIN_PREAMBLE_CHAIN_H
