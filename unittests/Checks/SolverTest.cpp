#include "../../lib/Checks/Solve/Solver.h"

#include "gtest/gtest.h"

namespace rure {
namespace {

constexpr unsigned Plenty = 1000000;

/// Neither a guess nor ranges can answer it.
Term isRootOf(uint64_t Square, Solver &Terms, const Term &X) {
  return X * X == Terms.number(Square, 16) && ult(X, Terms.number(200, 16));
}

TEST(Solver, SearchesOnceForLikeQuestionsOfOtherUnknowns) {
  Solver Terms;
  Term X = Terms.unknown(16, Origin::Input),
       Y = Terms.unknown(16, Origin::Input);
  unsigned Budget = Plenty;
  EXPECT_EQ(Terms.solve(isRootOf(10201, Terms, X), X, Budget).Witness, 101U);
  EXPECT_LT(Budget, Plenty);

  unsigned None = 0;
  EXPECT_EQ(Terms.solve(isRootOf(10201, Terms, Y), Y + 1, None).Witness, 102U);
  EXPECT_EQ(Terms.solve(isRootOf(10609, Terms, Y), Y, None).Possible,
            Answer::Unknown);
  EXPECT_EQ(Terms.solve(isRootOf(10609, Terms, Y), Y, Budget).Witness, 103U);
}

TEST(Solver, KeepsUnknownsApartWhenItRenamesThem) {
  Solver Terms;
  Term X = Terms.unknown(16, Origin::Input),
       Y = Terms.unknown(16, Origin::Input);
  unsigned Budget = Plenty;
  Term Both = X == 11 && Y == 22;
  EXPECT_EQ(Terms.solve(Both, X, Budget).Witness, 11U);
  EXPECT_EQ(Terms.solve(Both, Y, Budget).Witness, 22U);
  EXPECT_EQ(Terms.solve(X == 11 && X == 22, X, Budget).Possible, Answer::No);
}

} // namespace
} // namespace rure
