#include "rure/Solver/Solver.h"

#include "Ranges.h"
#include "Search.h"
#include "TermContext.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

#include <deque>

namespace rure {
namespace {

/// In nodes. What can be proved of a launch is seldom long.
constexpr unsigned LongTerm = 80, LongestSearched = 300;
/// In Z3's steps, for one check on one file, which may hold hundreds of
/// launches that are all hard.
constexpr uint64_t MostCostlySteps = 8000000, MostBeforeLongTerms = 1200000;
/// For the queries of one file that are solved thoroughly: the nodes and the
/// steps of each, and the steps of all.
constexpr unsigned LongestThorough = 1000, ThoroughSteps = 1000000;
constexpr uint64_t MostThoroughSteps = 8000000;

struct Shape {
  Term Held;
  std::vector<unsigned> Unknowns = {};
  unsigned Size = 0;
  bool IsCostly = false;
};

/// The values of a model. A model of Z3's holds an evaluator too, which is far
/// larger, and every answer is kept.
class Values {
public:
  explicit Values(const z3::model &Model) {
    for (unsigned I = 0; I != Model.num_consts(); ++I) {
      z3::func_decl Name = Model.get_const_decl(I);
      Given.emplace_back(Name, Model.get_const_interp(Name));
    }
  }

  z3::model model(z3::context &Z3) const {
    z3::model Made(Z3);
    for (auto [Name, Value] : Given)
      Made.add_const_interp(Name, Value);
    return Made;
  }

private:
  std::vector<std::pair<z3::func_decl, z3::expr>> Given;
};

struct Attempt {
  Term Held;
  Answer Possible = Answer::Unknown;
  std::optional<Values> Case = std::nullopt;
  /// The budget of the last search.
  unsigned TooFewSteps = 0;

  /// Unless it is answered, or a search with like means has failed. Returns the
  /// steps that it takes from \p Budget.
  unsigned searchWithin(unsigned &Budget) {
    constexpr unsigned FewestUsefulSteps = 20000;
    if (Possible != Answer::Unknown ||
        Budget < std::max(FewestUsefulSteps, TooFewSteps + TooFewSteps / 2))
      return 0;
    TooFewSteps = Budget;
    std::optional<z3::model> Model;
    Possible = search(TermContext::unwrap(Held), Model, Budget);
    if (Model)
      Case.emplace(*Model);
    return TooFewSteps - Budget;
  }
};

bool isCostlyOperation(const z3::expr &T) {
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

} // namespace

struct Solver::State : TermContext {
  unsigned makeUnknown(const std::string &Name, unsigned Bits) {
    z3::expr Self = Z3.constant(Name.c_str(),
                                Bits == 1 ? Z3.bool_sort() : Z3.bv_sort(Bits));
    IndexOfUnknown[Self.id()] = Unknowns.size();
    Unknowns.push_back({wrap(Self), nullptr});
    return Unknowns.size() - 1;
  }

  const Shape &shapeOf(const Term &T) {
    auto [Known, IsNew] = Shapes.try_emplace(unwrap(T).id(), Shape{T});
    Shape &Found = Known->second;
    if (!IsNew)
      return Found;
    llvm::DenseSet<unsigned> Seen;
    for (std::vector<z3::expr> Pending{unwrap(T)}; !Pending.empty();) {
      z3::expr Next = Pending.back();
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

  const Term &named(const std::string &Name, unsigned Bits) {
    auto [Known, IsNew] = Named.try_emplace(Name);
    if (IsNew)
      Known->second = makeUnknown(Name, Bits);
    return Unknowns[Known->second].Self;
  }

  const Term &canonicalUnknown(size_t Position, const Term &Like) {
    return named(llvm::formatv("canonical{0}.{1}", Position, Like.bits()),
                 Like.bits());
  }

  /// Renames the unknowns by position: every inlined copy of a launch asks the
  /// same, of unknowns of its own.
  std::pair<Term, Term> canonical(const Term &Condition, const Term &Watched) {
    llvm::SetVector<unsigned> Own(llvm::from_range,
                                  shapeOf(Condition).Unknowns);
    Own.insert_range(shapeOf(Watched).Unknowns);
    z3::expr_vector From(Z3), To(Z3);
    for (auto [Position, Index] : llvm::enumerate(Own)) {
      const Term &Self = Unknowns[Index].Self;
      From.push_back(unwrap(Self));
      To.push_back(unwrap(canonicalUnknown(Position, Self)));
    }
    return {wrap(unwrap(Condition).substitute(From, To)),
            wrap(unwrap(Watched).substitute(From, To))};
  }

  Attempt &attemptAt(const Term &Canonical) {
    auto [Known, IsNew] =
        Attempts.try_emplace(unwrap(Canonical).id(), Attempt{Canonical});
    if (IsNew)
      answerQuickly(Known->second);
    return Known->second;
  }

  void answerQuickly(Attempt &Query) {
    const Shape &Form = shapeOf(Query.Held);
    std::vector<z3::expr> Own;
    for (unsigned Index : Form.Unknowns)
      Own.push_back(unwrap(Unknowns[Index].Self));
    z3::expr Condition = unwrap(Query.Held);
    if (std::optional<z3::model> Model =
            trySampleValues(Condition, Own, Own.size() > 1 && Form.IsCostly)) {
      Query.Case.emplace(*Model);
      Query.Possible = Answer::Yes;
    } else if (Form.Size <= LongestSearched && isRefutedByRanges(Condition)) {
      Query.Possible = Answer::No;
    }
  }

  void answerBySearch(Attempt &Query, unsigned &Budget, uint64_t &Spent) {
    const Shape &Form = shapeOf(Query.Held);
    uint64_t Allowance =
        Form.Size > LongTerm ? MostBeforeLongTerms : MostCostlySteps;
    if (Form.Size > LongestSearched || (Form.IsCostly && Spent >= Allowance))
      return;
    unsigned Steps = Query.searchWithin(Budget);
    if (Form.IsCostly)
      Spent += Steps;
  }

  std::deque<UnknownValue> Unknowns;
  llvm::StringMap<unsigned> Named;
  /// By width: the unknowns that were made, and how many are in use.
  std::map<unsigned, std::vector<unsigned>> Pools;
  std::map<unsigned, size_t> InUse;
  /// By check.
  llvm::StringMap<uint64_t> CostlySteps;
  uint64_t ThoroughStepsSpent = 0;
  /// By Z3's id of a term, which is unique only while the term is held.
  llvm::DenseMap<unsigned, unsigned> IndexOfUnknown;
  std::map<unsigned, Shape> Shapes;
  std::map<unsigned, Attempt> Attempts;
};

Solver::Solver() = default;
Solver::~Solver() = default;

Solver::State &Solver::state() {
  if (!Made)
    Made = std::make_unique<State>();
  return *Made;
}

Term Solver::number(uint64_t Value, unsigned Bits) {
  return state().number(Value, Bits);
}

Term Solver::unknown(unsigned Bits, const Approximation *Why) {
  State &S = state();
  std::vector<unsigned> &Pool = S.Pools[Bits];
  size_t Next = S.InUse[Bits]++;
  if (Next == Pool.size())
    Pool.push_back(
        S.makeUnknown("x" + std::to_string(S.Unknowns.size()), Bits));
  UnknownValue &Taken = S.Unknowns[Pool[Next]];
  Taken.Why = Why;
  return Taken.Self;
}

void Solver::reuseUnknowns() {
  if (Made)
    Made->InUse.clear();
}

Term Solver::namedUnknown(const std::string &Name, unsigned Bits) {
  return state().named(Name, Bits);
}

const std::vector<unsigned> &Solver::unknownsIn(const Term &T) {
  return state().shapeOf(T).Unknowns;
}

const UnknownValue &Solver::operator[](unsigned Index) const {
  return Made->Unknowns[Index];
}

bool Solver::isCostly(const Term &T) { return state().shapeOf(T).IsCostly; }

bool Solver::isTooLarge(const Term &T) {
  return state().shapeOf(T).Size > LongestSearched;
}

void Solver::chargeTo(llvm::StringRef Check) { Charged = Check; }

llvm::StringRef Solver::error() const {
  return Made ? llvm::StringRef(Made->Error) : "";
}

Solution Solver::solve(const Term &Condition, const Term &Watched,
                       unsigned &Budget) {
  State &S = state();
  Solution Found{Answer::No};
  if (Term Simple = Condition.simplified(); !Simple.isFalse()) {
    auto [Asked, Shown] = S.canonical(Simple, Watched);
    Attempt &Query = S.attemptAt(Asked);
    S.answerBySearch(Query, Budget, S.CostlySteps[Charged]);
    Found.Possible = Query.Possible;
    if (z3::expr Value = S.unwrap(Shown); Query.Case) {
      if (!Value.is_numeral())
        Value = Query.Case->model(S.Z3).eval(Value, /*model_completion=*/true);
      Found.Witness = Value.get_numeral_uint64();
    }
  }
  log(Condition, Found.Possible);
  return Found;
}

Answer Solver::findCase(const Term &Condition, Assignment &Case,
                        unsigned &Budget) {
  Case.clear();
  Answer Found = solve(Condition, number(0), Budget).Possible;
  if (Found != Answer::Yes)
    return Found;
  State &S = state();
  Term Simple = Condition.simplified();
  z3::model Model =
      S.attemptAt(S.canonical(Simple, number(0)).first).Case->model(S.Z3);
  for (auto [Position, Index] : llvm::enumerate(unknownsIn(Simple))) {
    const Term &Self = S.Unknowns[Index].Self;
    Case.emplace_back(
        Self, S.wrap(Model.eval(S.unwrap(S.canonicalUnknown(Position, Self)),
                                /*model_completion=*/true)));
  }
  return Found;
}

Answer Solver::solveThoroughly(const Term &Condition) {
  State &S = state();
  Attempt &Query =
      S.attemptAt(S.canonical(Condition.simplified(), number(0)).first);
  if (unsigned Budget = ThoroughSteps;
      S.shapeOf(Query.Held).Size <= LongestThorough &&
      S.ThoroughStepsSpent < MostThoroughSteps)
    S.ThoroughStepsSpent += Query.searchWithin(Budget);
  log(Condition, Query.Possible);
  return Query.Possible;
}

void Solver::log(const Term &Condition, Answer Found) {
  constexpr const char *Names[] = {"unsat", "sat", "unknown"};
  if (Log && !unknownsIn(Condition).empty())
    *Log << "  " << Charged << ": " << Names[static_cast<int>(Found)] << ' '
         << Condition << '\n';
}

Term substitute(const Term &T, const Assignment &Values) {
  TermContext &Context = TermContext::of(T);
  z3::expr_vector From(Context.Z3), To(Context.Z3);
  for (const auto &[Unknown, Value] : Values) {
    From.push_back(TermContext::unwrap(Unknown));
    To.push_back(TermContext::unwrap(Value));
  }
  // Not Term::simplified, whose cache would keep every value that is tried.
  return Context.wrap(TermContext::unwrap(T).substitute(From, To).simplify());
}

} // namespace rure
