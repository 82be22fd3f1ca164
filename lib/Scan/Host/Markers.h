// Replaces the runtime's calls in host IR by markers that survive optimisation.

#ifndef RURE_LIB_SCAN_HOST_MARKERS_H
#define RURE_LIB_SCAN_HOST_MARKERS_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace rure {

/// The text of RuntimeModel.cuh, which declares the markers.
llvm::StringRef runtimeModel();

namespace marker {
inline constexpr llvm::StringLiteral Launch = "__rure_launch";
/// Stands before a launch, with the arguments of the kernel. See Arguments.h.
inline constexpr llvm::StringLiteral Arguments = "__rure_arguments";
/// Takes a pointer that a launch may hand to its kernel in an array.
inline constexpr llvm::StringLiteral Escape = "__rure_escape";
inline constexpr llvm::StringLiteral AttributeCall = "__rure_setting";
/// Makes the handle of a graph node from the status of its launch.
inline constexpr llvm::StringLiteral Node = "__rure_node";
inline constexpr llvm::StringLiteral NodeAttribute = "__rure_node_attribute";
inline constexpr llvm::StringLiteral Device = "__rure_device";
inline constexpr llvm::StringLiteral DeviceQuery =
    "__rure_model_cudaDeviceGetAttribute";
inline constexpr llvm::StringLiteral KernelQuery = "__rure_kernel";
inline constexpr llvm::StringLiteral KernelNamed = "__rure_kernel_named";
inline constexpr llvm::StringLiteral Unknown = "__rure_unknown";
/// Takes the bytes that are allocated there, or 0.
inline constexpr llvm::StringLiteral Pointer = "__rure_pointer";
/// Takes a tensor's handle, an InputKind, a number for the query, and its axis.
inline constexpr llvm::StringLiteral Tensor = "__rure_tensor";
enum TensorQuery { AnyExtent, Rank };
/// Takes the handle, and points to the extents.
inline constexpr llvm::StringLiteral Shape = "__rure_shape";

/// On a call whose failure ends the program, once that test is folded away.
inline constexpr llvm::StringLiteral Checked = "rure.checked";

/// On cudaGetDeviceProperties, if a limit in its struct could not be followed.
inline constexpr llvm::StringLiteral UnreadLimits = "rure.unread-limits";

/// The operands of a launch. Grid and Block are three each, and Attributes
/// are those of LaunchAttributes::values.
enum LaunchOperand {
  KernelAddress = 0,
  Form = 1,
  Grid = 2,
  Block = 5,
  SharedBytes = 8,
  Stream = 9,
  /// Null unless the call gives new parameters to a graph node.
  UpdatedNode = 10,
  Attributes = 11,
};
} // namespace marker

/// Whether \p Code is one of the markers, or of the models written with them.
bool isModel(const llvm::Function &Code);

/// \p V as a call of the function \p Name, or null.
llvm::CallBase *asCallOf(llvm::Value *V, llvm::StringRef Name);

/// The direct ones.
std::vector<llvm::CallBase *> callsOf(llvm::Function &Callee);

/// Replaces an invoke by a call that does not throw.
llvm::CallBase *asPlainCall(llvm::CallBase *Call);

class HostModule;

/// Needs the IR as clang emits it.
void insertMarkers(HostModule &Host);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_MARKERS_H
