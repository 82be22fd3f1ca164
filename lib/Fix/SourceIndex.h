// The project's source as it is written, with every #if branch in it.
//
// A compiler sees one configuration, and a safe fix must suit them all. So this
// reads tokens and does not preprocess. It matches by name alone, which errs
// towards "may differ between builds".

#ifndef RURE_LIB_FIX_SOURCEINDEX_H
#define RURE_LIB_FIX_SOURCEINDEX_H

#include "rure/Fix/Safety.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace rure {

struct SourceToken {
  /// A directive is one token: "#if" for each of #if to #endif, else "#".
  llvm::StringRef Text;
  /// Some builds skip it. An include guard does not count.
  bool IsConditional = false;
  /// It is under #ifdef __CUDACC__.
  bool NeedsCuda = false;
};

struct IndexedFile;

/// A declaration at namespace scope, or a #define.
struct TopLevel {
  const IndexedFile *File = nullptr;
  std::vector<SourceToken> Tokens;
  /// What it declares.
  std::vector<llvm::StringRef> Names;
  bool IsMacro = false;
  /// It, or something that it names, may differ between builds.
  bool Varies = false;

  bool contains(llvm::StringRef Text) const;
};

struct IndexedFile {
  struct Include {
    std::string Name;
    bool IsConditional;
  };

  std::string Path, Text;
  std::vector<TopLevel> Declarations;
  std::vector<Include> Includes;
  /// The words of its #if conditions and its pragmas.
  std::vector<llvm::StringRef> InDirectives;
  /// Some builds do not include it.
  bool IsConditional = false;
};

/// Fills the declarations and includes of \p File from its text.
void splitSource(IndexedFile &File);

/// One token.
struct Mention {
  const TopLevel *In;
  size_t Index;

  /// The token so many further on; empty beyond the declaration.
  llvm::StringRef operator[](ptrdiff_t Distance) const {
    size_t At = Index + Distance;
    return At < In->Tokens.size() ? In->Tokens[At].Text : "";
  }
  bool isConditional() const {
    return In->File->IsConditional || In->Tokens[Index].IsConditional;
  }
  /// From after the last ';' or brace, up to the next.
  llvm::ArrayRef<SourceToken> statement() const;
  /// "kernels.cu:12"
  std::string location() const;
};

bool endsStatement(llvm::StringRef Token);

class SourceIndex {
public:
  /// Reads each job's source and the headers, other than system headers, that
  /// any branch includes.
  SourceIndex(llvm::ArrayRef<const CompileJob *> Jobs, SourceReader Read);

  /// The token that starts at \p Change, or ends there.
  std::optional<Mention> find(const Edit &Change) const;
  llvm::ArrayRef<Mention> mentionsOf(llvm::StringRef Name) const;
  llvm::ArrayRef<const TopLevel *> declarationsOf(llvm::StringRef Name) const;

  /// True if some branch includes a header of AMD's HIP.
  bool includesHip() const { return IncludesHip; }
  /// True if \p Name may mean something else in another build.
  bool varies(llvm::StringRef Name) const { return Varying.contains(Name); }
  /// As in "IF_LARGE(k<<<...>>>())", which some builds expand to nothing.
  bool isInVaryingMacro(Mention Name) const;
  bool isInDirective(llvm::StringRef Name) const;
  /// True if \p Name is one of \p Words, or a macro that may expand to one.
  bool mayExpandTo(llvm::StringRef Name,
                   llvm::ArrayRef<llvm::StringRef> Words) const;
  /// The first of \p Start and its callers, at any depth, that may differ
  /// between builds; null for none.
  const TopLevel *varyingCaller(const TopLevel &Start) const;

private:
  void readJob(const CompileJob &Job, SourceReader Read);
  void findVarying(std::vector<llvm::StringRef> Pending);

  std::map<std::string, IndexedFile> Files;
  llvm::StringMap<std::vector<Mention>> Mentions;
  llvm::StringMap<std::vector<const TopLevel *>> Declared;
  llvm::StringSet<> Varying;
  bool IncludesHip = false;
};

} // namespace rure

#endif // RURE_LIB_FIX_SOURCEINDEX_H
