#include "../../lib/Analysis/Requests.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace rure {
namespace {

Request randomRequest(std::mt19937 &Random, unsigned Bytes, bool IsShared) {
  Request Made{.Bytes = Bytes, .IsShared = IsShared};
  Made.Lanes = Random() % 2 ? ~0U : Random() | 1;
  unsigned Stride = Random() % 40, Noise = 1 + Random() % 3;
  for (unsigned Lane = 0; Lane != RequestLanes; ++Lane)
    if (Made.has(Lane))
      Made.Offsets[Lane] = int64_t{Bytes} * (Lane * Stride + Random() % Noise);
  return Made;
}

std::set<int64_t> unitsOf(const Request &Made, unsigned UnitBytes) {
  std::set<int64_t> Units;
  for (unsigned Lane = 0; Lane != RequestLanes; ++Lane)
    for (unsigned Byte = 0; Made.has(Lane) && Byte != Made.Bytes; ++Byte)
      Units.insert((Made.Offsets[Lane] + Byte) / UnitBytes);
  return Units;
}

TEST(Requests, GlobalCostIsTheSectorsOfItsBytes) {
  std::mt19937 Random(1);
  for (int Round = 0; Round != 1000; ++Round) {
    Request Made = randomRequest(Random, 1 << Round % 5, /*IsShared=*/false);
    RequestCost Cost = costOf(Made);
    ASSERT_EQ(Cost.Actual, unitsOf(Made, SectorBytes).size());
    ASSERT_EQ(Cost.Passes, unitsOf(Made, LineBytes).size());
    ASSERT_EQ(Cost.Ideal,
              llvm::divideCeil(unitsOf(Made, 1).size(), SectorBytes));
  }
}

TEST(Requests, SharedCostIsNeverBelowItsFullestBank) {
  std::mt19937 Random(2);
  for (int Round = 0; Round != 1000; ++Round) {
    Request Made = randomRequest(Random, 1 << Round % 5, /*IsShared=*/true);
    std::array<unsigned, 32> InBank{};
    for (int64_t Word : unitsOf(Made, BankBytes))
      ++InBank[Word % InBank.size()];
    RequestCost Cost = costOf(Made);
    if (Made.Bytes <= BankBytes)
      ASSERT_EQ(Cost.Actual, std::ranges::max(InBank));
    else
      ASSERT_GE(Cost.Actual, std::ranges::max(InBank));
    ASSERT_LE(Cost.Ideal, Cost.Actual);
  }
}

} // namespace
} // namespace rure
