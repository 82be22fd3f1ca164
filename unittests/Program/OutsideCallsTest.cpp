#include "rure/Program/OutsideCalls.h"

#include "gtest/gtest.h"

namespace rure {
namespace {

/// The callee's launch as seen from a caller that tests 2,000 values first.
Entry joinedBehind(ValueNode Tested) {
  HostFacts Calling, Called;
  Entry &Callee = Called.Entries.emplace_back();
  Callee.Symbol = "launch";
  Callee.Launches.emplace_back().Guard = Callee.Values.truth(true);

  Entry &Caller = Calling.Entries.emplace_back();
  ValueGraph &Graph = Caller.Values;
  ValueId Any =
      Graph.equal(Graph.add(std::move(Tested)), Graph.constant(32, 9));
  for (int Round = 0; Round != 2000; ++Round)
    Any = Graph.either(Any, Graph.unknown(1, Origin::Input));
  OutsideCall &Call = Caller.Calls.emplace_back();
  Call.Callee = "launch";
  Call.Guard = Any;

  joinCalls({&Calling, &Called});
  return Called.Entries.at(1);
}

TEST(OutsideCalls, KeepOnlyTheOriginOfAVeryLongCondition) {
  auto Unseen = static_cast<uint64_t>(Origin::Unseen);
  Entry Joined = joinedBehind({Op::Unknown, 32, Unseen, {}});
  EXPECT_LT(Joined.Values.Nodes.size(), 5U);
  EXPECT_EQ(Joined.Values[Joined.Launches.front().Guard],
            (ValueNode{Op::Unknown, 1, Unseen, {}}));
}

TEST(OutsideCalls, KeepAllOfAConditionThatTheDeviceMaySettle) {
  Entry Joined = joinedBehind({Op::DeviceAttribute, 32, 75, {}});
  EXPECT_GT(Joined.Values.slice(Joined.Launches.front().Guard).size(), 4000U);
}

} // namespace
} // namespace rure
