// nvcc passes a '%' that names no operand through to the PTX.

#include "Bridges.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/DiagnosticAST.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace rure {
namespace {

/// Whether clang reads a '%' before \p Rest as an operand or an escape.
bool isEscape(StringRef Rest) {
  if (Rest.find_first_of("={|}") == 0)
    return true;
  // One letter may modify an operand.
  if (!Rest.empty() && llvm::isAlpha(Rest.front()))
    Rest = Rest.drop_front();
  return Rest.find_first_of("0123456789[") == 0;
}

} // namespace

void escapeRegisterNames(GCCAsmStmt &Asm, ASTContext &Context) {
  const auto *Written = dyn_cast<StringLiteral>(Asm.getAsmStringExpr());
  if (!Written || Asm.isSimple())
    return;
  std::string Text;
  for (StringRef Rest = Written->getString(); !Rest.empty();) {
    char Next = Rest.front();
    Rest = Rest.drop_front();
    Text += Next;
    if (Next == '%' && (Rest.consume_front("%") || !isEscape(Rest)))
      Text += '%';
  }
  if (Text == Written->getString())
    return;
  Asm.setAsmStringExpr(StringLiteral::Create(
      Context, Text, Written->getKind(), /*Pascal=*/false,
      Context.getStringLiteralArrayType(Context.CharTy, Text.size()),
      Written->getBeginLoc()));
}

void checkOperandNumbers(const GCCAsmStmt &Asm, ASTContext &Context) {
  SmallVector<GCCAsmStmt::AsmStringPiece> Pieces;
  unsigned Offset = 0;
  DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
  if (Asm.AnalyzeAsmString(Pieces, Context, Offset) ==
      diag::err_asm_invalid_operand_number)
    Diagnostics.Report(Asm.getAsmLoc(),
                       Diagnostics.getCustomDiagID(
                           DiagnosticsEngine::Error,
                           "invalid operand number in inline asm string"));
}

} // namespace rure
