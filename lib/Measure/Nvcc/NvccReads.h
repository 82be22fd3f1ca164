// Works out what an nvcc compile depends on, which nvcc only partly says.

#ifndef RURE_LIB_MEASURE_NVCC_NVCCREADS_H
#define RURE_LIB_MEASURE_NVCC_NVCCREADS_H

#include "rure/Cache/FileState.h"
#include "rure/Toolchain/Toolkit.h"

namespace rure {

/// Has the host's preprocessor print its folders.
inline constexpr llvm::StringLiteral ListFoldersFlag =
    "-Xcompiler=-Xpreprocessor,-v";

/// Takes that list off the front of \p Output. The folders that do not exist
/// come first.
std::vector<std::string> takeSearchFolders(llvm::StringRef &Output);

/// The \p Files that were read, and every path where a header would have been
/// found first, or would answer a __has_include. All paths are absolute.
Reads readsOfPreprocessor(llvm::ArrayRef<std::string> Files,
                          llvm::ArrayRef<std::string> SearchFolders,
                          const Toolkit &Kit, FileStates &Disk);

} // namespace rure

#endif // RURE_LIB_MEASURE_NVCC_NVCCREADS_H
