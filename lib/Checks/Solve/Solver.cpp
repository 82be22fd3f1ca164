#include "Solver.h"

#include "Ranges.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace rure {

/// In nodes. What can be proved of a launch is seldom long.
static constexpr unsigned LongTerm = 80, LongestSearched = 300;

unsigned Solver::makeUnknown(unsigned Bits, Origin From, bool IsCounter) {
  Term Self = context().constant(
      context().int_symbol(static_cast<int>(Unknowns.size())),
      Bits == 1 ? context().bool_sort() : context().bv_sort(Bits));
  IndexOfUnknown[Self.id()] = Unknowns.size();
  Unknowns.push_back({Self, From, IsCounter});
  return Unknowns.size() - 1;
}

Term Solver::unknown(unsigned Bits, Origin From, bool IsCounter) {
  Sort Wanted{Bits, From, IsCounter};
  std::vector<unsigned> &Pool = Made[Wanted];
  size_t Next = Taken[Wanted]++;
  if (Next == Pool.size())
    Pool.push_back(makeUnknown(Bits, From, IsCounter));
  return Unknowns[Pool[Next]].Self;
}

Term Solver::namedUnknown(const std::string &Name, unsigned Bits) {
  auto [Known, IsNew] = Named.try_emplace(Name);
  if (IsNew)
    Known->second = makeUnknown(Bits, Origin::Input, /*IsCounter=*/false);
  return Unknowns[Known->second].Self;
}

Term Solver::simplified(const Term &T) {
  auto [Known, IsNew] = Simplified.try_emplace(T.id(), T, T);
  Term &Simple = Known->second.second;
  if (IsNew) {
    Simple = T.simplify();
    Simplified.try_emplace(Simple.id(), Simple, Simple);
  }
  return Simple;
}

bool Solver::isHopeless(const Term &T) {
  return survey(T).Size > LongestSearched;
}

static bool isCostlyOperation(const Term &T) {
  if (!T.is_app() || T.num_args() < 2)
    return false;
  Z3_decl_kind Kind = T.decl().decl_kind();
  if (Kind == Z3_OP_BMUL)
    return T.num_args() > 2 ||
           !(T.arg(0).is_numeral() || T.arg(1).is_numeral());
  return llvm::is_contained({Z3_OP_BUDIV, Z3_OP_BSDIV, Z3_OP_BUREM, Z3_OP_BSREM,
                             Z3_OP_BUDIV_I, Z3_OP_BSDIV_I, Z3_OP_BUREM_I,
                             Z3_OP_BSREM_I},
                            Kind);
}

const Solver::Survey &Solver::survey(const Term &T) {
  auto [Known, IsNew] = Surveys.try_emplace(T.id(), Survey{T});
  Survey &Found = Known->second;
  if (!IsNew)
    return Found;
  llvm::DenseSet<unsigned> Seen;
  for (std::vector<Term> Pending{T}; !Pending.empty();) {
    Term Next = Pending.back();
    Pending.pop_back();
    if (!Seen.insert(Next.id()).second)
      continue;
    if (auto Index = IndexOfUnknown.find(Next.id());
        Index != IndexOfUnknown.end())
      Found.Unknowns.push_back(Index->second);
    Found.IsCostly |= isCostlyOperation(Next);
    for (unsigned I = 0; I != Next.num_args(); ++I)
      Pending.push_back(Next.arg(I));
  }
  Found.Size = Seen.size();
  Found.IsCostly |= Found.Size > LongTerm;
  llvm::sort(Found.Unknowns);
  return Found;
}

/// Most questions have an everyday answer, found far sooner than by search.
std::optional<z3::model> Solver::guess(const Term &Condition) {
  // The last is a dim3 of 16 by 16, whose x and y are passed as one word.
  constexpr uint64_t Everyday[] = {256,     1,       1024,        0,
                                   1000003, 1 << 30, 0x1000000010};
  // After all unknowns alike come mixtures, for guards that tell them apart.
  constexpr uint64_t Mixed[] = {1, 1, 0, 2, 4, 7, 32, 256, 4096};
  constexpr unsigned Mixtures = 24;
  const std::vector<unsigned> &Own = unknownsIn(Condition);
  size_t Rounds = std::size(Everyday) +
                  (Own.size() > 1 && isCostly(Condition) ? Mixtures : 0);
  std::minstd_rand Random(Own.size());
  for (size_t Round = 0; Round != Rounds; ++Round) {
    z3::model Guess(context());
    for (unsigned Index : Own) {
      uint64_t Value = Round < std::size(Everyday)
                           ? Everyday[Round]
                           : Mixed[Random() % std::size(Mixed)];
      const Term &Self = Unknowns[Index].Self;
      z3::func_decl Name = Self.decl();
      Term Given = Self.is_bool() ? truth(Value % 2)
                                  : number(Value, Self.get_sort().bv_size());
      Guess.add_const_interp(Name, Given);
    }
    if (Guess.eval(Condition, /*model_completion=*/true).is_true())
      return Guess;
  }
  return std::nullopt;
}

static uint64_t stepsOf(z3::solver &Search) {
  z3::stats Counters = Search.statistics();
  for (unsigned I = 0; I != Counters.size(); ++I)
    if (Counters.key(I) == "rlimit count")
      return Counters.is_uint(I) ? Counters.uint_value(I)
                                 : Counters.double_value(I);
  return 0;
}

Answer Solver::search(const Term &Condition, std::optional<z3::model> &Case,
                      unsigned &Budget) {
  // Z3's own strategy takes longer to set up than most questions take to
  // answer. Its core is quick where a few choices decide, and gates where the
  // bits do.
  z3::params AsShifts(context());
  AsShifts.set("mul2concat", true);
  z3::tactic Simplify = z3::tactic(context(), "propagate-values") &
                        with(z3::tactic(context(), "simplify"), AsShifts);
  unsigned Part = Budget / 4;
  Budget -= Part;
  Answer Found = searchWith(Simplify & z3::tactic(context(), "smt"), Condition,
                            Case, Part);
  Budget += Part;
  if (Found != Answer::Unknown)
    return Found;
  return searchWith(Simplify & z3::tactic(context(), "bit-blast") &
                        z3::tactic(context(), "sat"),
                    Condition, Case, Budget);
}

Answer Solver::searchWith(const z3::tactic &Method, const Term &Condition,
                          std::optional<z3::model> &Case, unsigned &Budget) {
  z3::solver Search = Method.mk_solver();
  // Z3 counts over the life of the context.
  uint64_t Before = stepsOf(Search);
  Search.set("rlimit", Budget);
  // Or Z3 takes Ctrl-C for itself, and only gives this question up.
  Search.set("ctrl_c", false);
  Search.add(Condition);
  z3::check_result Result = Search.check();
  uint64_t Steps = stepsOf(Search) - Before;
  Budget -= std::min<uint64_t>(Budget, Steps);
  if (isCostly(Condition))
    CostlySteps += Steps;
  if (Result != z3::sat)
    return Result == z3::unsat ? Answer::No : Answer::Unknown;
  Case = Search.get_model();
  return Answer::Yes;
}

/// A file may hold hundreds of launches that are all hard.
bool Solver::isWorthSearching(const Term &Condition) {
  constexpr uint64_t MostCostlySteps = 16000000, MostBeforeLongTerms = 2400000;
  const Survey &Found = survey(Condition);
  return !isHopeless(Condition) &&
         (!Found.IsCostly ||
          CostlySteps <
              (Found.Size > LongTerm ? MostBeforeLongTerms : MostCostlySteps));
}

/// Every copy of an inlined launch asks the same, of unknowns of its own.
std::pair<Term, Term> Solver::standardise(Term Condition, Term Watched) {
  llvm::SetVector<unsigned> Own(llvm::from_range, unknownsIn(Condition));
  Own.insert_range(unknownsIn(Watched));
  z3::expr_vector From(context()), To(context());
  for (auto [Position, Index] : llvm::enumerate(Own)) {
    Term Self = Unknowns[Index].Self;
    unsigned Bits = Self.is_bool() ? 1 : Self.get_sort().bv_size();
    From.push_back(Self);
    To.push_back(namedUnknown(
        llvm::formatv("standard {0} of {1} bits", Position, Bits), Bits));
  }
  return {Condition.substitute(From, To), Watched.substitute(From, To)};
}

Solution Solver::solve(const Term &Condition, const Term &Watched,
                       unsigned &Budget) {
  constexpr unsigned FewestUsefulSteps = 20000;
  Term Simple = simplified(Condition);
  if (Simple.is_false())
    return {Answer::No};
  auto [Question, Shown] = standardise(Simple, Watched);

  auto [Known, IsNew] = Solved.try_emplace(Question.id(), Attempt{Question});
  auto &[Held, Possible, Case, TooFewSteps] = Known->second;
  if (IsNew && (Case = guess(Question)))
    Possible = Answer::Yes;
  else if (IsNew && !isHopeless(Question) && isRefutedByRanges(Question))
    Possible = Answer::No;
  if (Possible == Answer::Unknown && isWorthSearching(Question) &&
      Budget >= std::max(FewestUsefulSteps, 2 * TooFewSteps)) {
    TooFewSteps = Budget;
    Possible = search(Question, Case, Budget);
  }
  if (!Case)
    return {Possible};
  return {Answer::Yes,
          Case->eval(Shown, /*model_completion=*/true).get_numeral_uint64()};
}

std::optional<uint64_t> constantOf(const Term &T) {
  Term Simple = T.is_numeral() ? T : Term(T.simplify());
  if (!Simple.is_numeral())
    return std::nullopt;
  return Simple.get_numeral_uint64();
}

} // namespace rure
