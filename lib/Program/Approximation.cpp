#include "rure/Program/Approximation.h"

#include "llvm/Support/ErrorHandling.h"

using llvm::StringRef;

namespace rure {

static std::pair<StringRef, StringRef> describe(Approximation::Kind What) {
  using enum Approximation::Kind;
  switch (What) {
  case Parameter:
    return {"parameter", "it depends on a caller that was not analysed, which "
                         "may select by device"};
  case Memory:
    return {"memory", "it runs under a condition on memory that was not "
                      "followed, which may select by device"};
  case DeviceState:
    return {"device-state", "it runs under a condition on what the GPU "
                            "reports, which may select by device"};
  case Probe:
    return {"probe", "it depends on whether an earlier call failed, which may "
                     "select by device"};
  case ExternalCall:
    return {"external-call", "it runs under a condition on the result of code "
                             "that was not analysed, which may select by "
                             "device"};
  case MayNotReturn:
    return {"may-not-return", "an earlier call may not return, and so may "
                              "select by device"};
  case LostValue:
    return {"lost-value", "it runs under a condition on a value that was not "
                          "followed, which may never hold"};
  case NotYetSet:
    return {"not-yet-set", "it runs only while this variable has its first "
                           "value, and the variable may always be set by then"};
  case LoopIteration:
    return {"loop-iteration",
            "no iteration of this loop was shown to lead to it"};
  case TooLarge:
    return {"too-large",
            "it runs under a condition that is too large to follow"};
  case UnreadGuard:
    return {"unread-guard",
            "it runs under a condition that was not read, in device code or in "
            "a function that does not compile"};
  case SolverGaveUp:
    return {"solver-gave-up",
            "the solver could not tell whether any input reaches it"};
  case ExternalOptIn:
    return {"external-opt-in", "code that was not analysed may opt in"};
  case DriverCompiles:
    return {"driver-compiles",
            "the driver compiles it from PTX, and may choose other registers"};
  case CompilersDisagree:
    return {"compilers-disagree",
            "the compilers disagree, and nothing says which builds it"};
  case MayRecover:
    return {"may-recover", "the code looks at the result, and may recover"};
  case NodeUpdate:
    return {"node-update",
            "the graph node may get other parameters before it runs"};
  case NewerAttribute:
    return {"newer-attribute",
            "it may have an attribute that rure-tidy does not know"};
  case DriverRefusesCall:
    return {"driver-refuses-call",
            "some drivers refuse this call instead, and then launch it"};
  case WarpInStep:
    return {"warp-in-step", "the threads are in one warp, which often runs in "
                            "step, though from sm_70 it need not"};
  case SameValue:
    return {"same-value", "the two values may be equal"};
  case Volatile:
    return {"volatile", "both accesses are volatile, so the program may allow "
                        "for either order"};
  case BarriersPair:
    return {"barriers-pair", "the hardware may take the two barriers for one"};
  case EndedThreads:
    return {"ended-threads", "threads that end count as arrived"};
  case AbsentLane:
    return {"absent-lane", "what the hardware does for a lane that takes no "
                           "part may suit the program"};
  case PartlyUsed:
    return {"partly-used",
            "the program may use only the results that are right"};
  case Placement:
    return {"placement", "where the memory starts is not known"};
  case PageableAccess:
    return {"pageable-access",
            "a system with shared page tables lets a GPU reach it"};
  case FixedAddress:
    return {"fixed-address", "something may be mapped at that address"};
  }
  llvm_unreachable("not a kind of approximation");
}

StringRef Approximation::name() const { return describe(What).first; }
StringRef Approximation::reason() const { return describe(What).second; }

} // namespace rure
