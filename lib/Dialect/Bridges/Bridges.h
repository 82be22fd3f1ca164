// The parts of nvcc's dialect that no header can give.

#ifndef RURE_LIB_DIALECT_BRIDGES_BRIDGES_H
#define RURE_LIB_DIALECT_BRIDGES_BRIDGES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class CompilerInstance;
class FunctionDecl;
class GCCAsmStmt;
class LangOptions;
class ASTContext;
class Preprocessor;
class Sema;
class SourceLocation;
class TagDecl;
class Token;
class VarDecl;
} // namespace clang

namespace rure {

/// \p Files, with split chevrons joined and commas put between asm operands.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withStandardPunctuation(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

/// Makes \p Compiler apply all of the below, before its action sees the AST.
void installBridges(clang::CompilerInstance &Compiler);

/// Calls \p Attach with the preprocessor that \p Compiler will make.
void onPreprocessor(clang::CompilerInstance &Compiler,
                    std::function<void(clang::Preprocessor &)> Attach);

/// Undefines nvcc's own macros for as long as one of NVIDIA's or clang's
/// headers is read. CCCL would otherwise use what only nvcc has.
void hideNvccFromVendorHeaders(clang::Preprocessor &Macros);

/// Whether the side that is being compiled can do without the body.
bool isIrrelevantBody(const clang::FunctionDecl &Function);

/// Leaves the bodies of library templates unparsed until they are used.
void delayLibraryTemplates(clang::Preprocessor &Macros,
                           clang::LangOptions &Language);

/// Makes a __shared__ variable of a local that was kept from clang's check of
/// constructors. Leaves any other variable as it is.
void finishSharedVariable(clang::VarDecl &Variable);

/// Turns "%laneid" into the "%%laneid" that clang wants beside operands.
void escapeRegisterNames(clang::GCCAsmStmt &Asm, clang::ASTContext &Context);

/// Reports an operand that \p Asm lacks. clang would do so even in a template
/// that nothing instantiates.
void checkOperandNumbers(const clang::GCCAsmStmt &Asm,
                         clang::ASTContext &Context);

/// Sees each token on its way to the parser.
using TokenWatcher = std::function<void(const clang::Token &)>;

/// In NVRTC source, lets the user's typedefs replace those of the C library.
/// Empty for any other source.
TokenWatcher letUserReplaceTypedefs(clang::Sema &Actions);

/// Puts "template" before the name of a member template that is called.
TokenWatcher supplyTemplateKeywords(clang::Preprocessor &Macros);

/// Puts "dim3" before a grid or a block that is written in braces.
TokenWatcher nameBracedExtents(clang::Preprocessor &Macros);

/// Makes a macro whose body is "#pragma ..." give that pragma.
void rewritePragmaMacros(clang::Preprocessor &Macros);

/// Lets \p Operator win where it ties with a built-in one. Leaves any other
/// function as it is.
void preferUsersOperator(const clang::FunctionDecl &Operator);

/// The definition, as it is written, that holds the error now being reported at
/// \p Where. Null for none.
const clang::FunctionDecl *functionWithError(clang::Sema &Actions,
                                             clang::SourceLocation Where);
/// A DefinitionKey.
std::string keyOf(const clang::FunctionDecl &Function);
/// Leaves the bodies with these keys unparsed.
void skipFunctions(clang::CompilerInstance &Compiler,
                   llvm::ArrayRef<std::string> Keys);

/// Gives the members of a __rure_lambda<T> their values. Leaves any other
/// class as it is.
void answerLambdaTraits(clang::TagDecl &Class);

} // namespace rure

#endif // RURE_LIB_DIALECT_BRIDGES_BRIDGES_H
