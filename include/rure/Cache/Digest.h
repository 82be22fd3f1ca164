// Names bytes by their content.

#ifndef RURE_CACHE_DIGEST_H
#define RURE_CACHE_DIGEST_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

#include <array>

namespace rure {

using Digest = std::array<uint64_t, 2>;

inline Digest digestOf(llvm::StringRef Bytes) {
  llvm::XXH128_hash_t Hash =
      llvm::xxh3_128bits({Bytes.bytes_begin(), Bytes.size()});
  return {Hash.high64, Hash.low64};
}

} // namespace rure

#endif // RURE_CACHE_DIGEST_H
