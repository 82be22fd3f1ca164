// Lists the members of the facts, for Archive.h.

#ifndef RURE_PROGRAM_SERIALIZE_H
#define RURE_PROGRAM_SERIALIZE_H

#include "rure/Program/Archive.h"
#include "rure/Program/Models.h"
#include "rure/Program/Unit.h"

namespace rure {

RURE_MEMBERS(Location, File, Line, Column)
RURE_MEMBERS(Edit, File, Offset, Length, Text)
RURE_MEMBERS(Span, File, Offset, Length)
RURE_MEMBERS(ValueNode, Kind, Bits, Number, Operands)
RURE_MEMBERS(KernelDeclaration, Where, BeforeName, HasBounds, MaxThreadsText,
             MinBlocksText)
RURE_MEMBERS(ReadOnlyParameter, Name, Where, Bytes, Annotation)
RURE_MEMBERS(KernelParameter, Name, Type, Bytes)
RURE_MEMBERS(ArgumentSlot, Position, Offset)
RURE_MEMBERS(Kernel, Symbol, Name, ShortName, Identifier, Where, Declarations,
             ReadOnlyParameters, Parameters, HostArguments, IsDefined,
             IsInternal, IsSystem, InLibrary, FixedBound, AddressEscapes)
RURE_MEMBERS(EntryInput, Value, Kind, Identity, Tensor)
RURE_MEMBERS(Interval, Least, Most)
RURE_MEMBERS(ValueName, Value, Text, Where, Kind, Stated)
RURE_MEMBERS(RoundUp, Sum, IsSigned, Where)
RURE_MEMBERS(FunctionModel, What, Name, Other)
RURE_MEMBERS(StatedRange, Name, Values)
RURE_MEMBERS(ProjectModel, Functions, Ranges)
RURE_MEMBERS(GuardSite, Before, LineStart, Grid, Block, SharedBytes, Idiom,
             Include)
RURE_MEMBERS(ValueSource, Name, Where)
RURE_MEMBERS(SizeText, Whole, IsOperand, Element)
RURE_MEMBERS(LaunchSite, Where, Macro, BlockArgument, GridSource, BlockSource,
             SharedSource, BeforeStatement, KernelText, SharedText, LineStart,
             Guard, SharedSize, StaleShared)
RURE_MEMBERS(BlockConstant, Text, Where, Value, Repeats, Launches, Grids,
             Kernels, OtherUse)
RURE_MEMBERS(Caller, Callee, Where)
RURE_MEMBERS(Approximation, What, Where, Symbols)
RURE_MEMBERS(Step, Where, Callers, Guard, FirstGuard, Handling, MayStopIn,
             InLibrary, Names, TestedElsewhere)
RURE_MEMBERS(LaunchAttributes, Cluster, PreferredCluster, Cooperative,
             ClusterMode, SharedMode, StartsEarly, Newer)
RURE_MEMBERS(PassedPointer, Slot, Into, Identity, Offset, Bytes, Where,
             FromParameter)
RURE_MEMBERS(ArrayElement, Type, Bytes)
RURE_MEMBERS(Launch, At, Site, Form, Kernel, Grid, Block, SharedBytes,
             Attributes, Executes, OnDefaultStream, StatusRead, StatusReturned,
             Arguments, Pointers, ArgumentArray, RoundUps,
             EarlierAttributeCalls, LatestAttributeCalls)
RURE_MEMBERS(AttributeCall, At, Kernel, Attribute, Value)
RURE_MEMBERS(OutsideCall, At, Callee, Arguments, Pointers)
RURE_MEMBERS(Entry, Symbol, Name, Kind, Values, Launches, AttributeCalls, Calls,
             Inputs, Allocations)
RURE_MEMBERS(ConstantVariable, Name, Where, Bytes)
RURE_MEMBERS(HostFacts, Kernels, Constants, Sites, BlockConstants,
             AllocationSizes, Entries, Defines, Needs, ReturnOnAnyDevice,
             StartUpGates, Determined, AssumedPrivate, Written,
             UninstantiatedLaunches, VariesByArch, Error, LeftOut)
RURE_MEMBERS(StackVariable, Name, Where, Bytes)
RURE_MEMBERS(MemoryObject, In, Name, Bytes, Alignment, Strides, Parameter,
             Contents)
RURE_MEMBERS(KernelInstruction, Kind, Bits, Index, Number, Operands, Site,
             IsPointer, IsVolatile, IsRaw, IsSigned)
RURE_MEMBERS(SourceSite, File, Line, Column, KernelLine, KernelColumn)
RURE_MEMBERS(KernelBlock, Begin, Body, End, Predecessors, Successors, Condition,
             Dominator, Join, Loop)
RURE_MEMBERS(Recurrence, Phi, Next, Step)
RURE_MEMBERS(KernelLoop, Header, Parent, Join, HasBarrier, HasWarpOperation,
             Recurrences, Bound)
RURE_MEMBERS(Collective, Name, Threads, TakesCount, UsesShared)
RURE_MEMBERS(KernelCode, Instructions, Blocks, Loops, Objects, Collectives,
             Sites, Files)
RURE_MEMBERS(KernelStatement, Begin, End, Before, LineStart)
RURE_MEMBERS(IndexVariable, Name, Where, After, LineStart)
RURE_MEMBERS(SharedTile, Name, Where, RowLength, IsOnlyIndexed)
RURE_MEMBERS(KernelText, Statements, GlobalIndex, Tiles, SharedElement,
             IsConditional)
RURE_MEMBERS(WidenedProduct, Where, Axis, Type, Factor, Cast, IsGlobalIndex,
             InitialisesVariable)
RURE_MEMBERS(KernelBody, Symbol, Declarations, StackVariables, WidenedProducts,
             Text, Code, CodeDigest)
RURE_MEMBERS(DeviceFacts, Kernels)

RURE_MEMBERS(Target, Version, Suffix)
RURE_MEMBERS(Resources, Registers, StaticSharedBytes, SharedSectionBytes,
             StackBytes, StackIsUnbounded, SpillStoreBytes, SpillLoadBytes,
             CalleeSpillStoreBytes, CalleeSpillLoadBytes, Barriers,
             ConstantBytes, ParameterBytes, CodeBytes)
RURE_MEMBERS(Bounds, MaxThreads, MinBlocks, MaxRegisters, MaxClusterBlocks,
             BlockDims, ClusterDims, NeedsCluster, BlocksAreClusters,
             RegisterCap, UnknownDirective)
RURE_MEMBERS(SpillLine, File, Line, StoreBytes, LoadBytes)
RURE_MEMBERS(CompiledKernel, Symbol, Uses, Attributes, WhyUnknown, SpillLines,
             Arch)
RURE_MEMBERS(CompileError, Exceeded, Symbol, Used, Allowed, Callee)
RURE_MEMBERS(Image, Arch, Compiler, Kernels, ConstantBytes, CompileErrors,
             Relocatable, Unresolved, Cubin)
RURE_MEMBERS(Measurement, Code, Symbols)
RURE_MEMBERS(RefusedDeclaration, Where, What)
RURE_MEMBERS(Build, Device, Virtual, CompiledByDriver, Measured, Unlinked,
             Refused, SecondOpinion, Bodies)
RURE_MEMBERS(Unit, File, Host, Devices, Builds, BuildsWithoutLimits,
             WithoutImage, Images, DeviceDebug)

// A private member rules a structured binding out.
inline auto members(ValueGraph &Graph) {
  return std::tie(Graph.Nodes, Graph.Approximations);
}

} // namespace rure

#endif // RURE_PROGRAM_SERIALIZE_H
