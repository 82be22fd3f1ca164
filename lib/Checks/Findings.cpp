#include "Findings.h"

using namespace llvm;

namespace rure {

using Guess = Approximation::Kind;

/// The only function that makes a check's error: the failure happens in every
/// run that gets there, and no guess bears on that. Otherwise notes name the
/// guesses.
static void decideSeverity(Draft &Found, Certainty How, FailsOn Scope,
                           std::vector<Approximation> Used) {
  constexpr size_t MostNotes = 3;
  if (How != Certainty::Always)
    return;
  if (Scope == FailsOn::EveryDevice)
    erase_if(Used, std::mem_fn(&Approximation::onlyHidesDevice));
  if (Used.empty())
    Found.Level = Severity::Error;
  std::set<std::tuple<Guess, StringRef, unsigned>> Noted;
  for (const Approximation &Each : Used)
    if (Noted.size() != MostNotes &&
        Noted.emplace(Each.What, Each.Where.File, Each.Where.Line).second)
      Found.Notes.push_back({Each.Where.Line != 0 ? Each.Where : Found.Where,
                             ("not an error, since " + Each.reason()).str()});
}

static Draft &describe(Draft &Found, Statement Headline, std::string Detail) {
  Found.Says = std::move(Headline.What);
  Found.Headline = std::move(Headline.Text);
  Found.Detail = std::move(Detail);
  return Found;
}

static Draft &describeFailure(Draft &Found,
                              const std::optional<KernelOnArch> &Kernel,
                              Failure Why, Verbs Words) {
  decideSeverity(Found, Why.How, Why.Scope, std::move(Why.Assumed));
  Statement &Said = Why.With;
  Said.What.Arguments.insert(Said.What.Arguments.begin(), argumentOf(Kernel));
  Said.Text =
      formatv("{0} {1} {2}", textOf(Kernel),
              Found.Level == Severity::Error ? Words.Proved : Words.Unproved,
              Said.Text);
  return describe(Found, std::move(Said), std::move(Why.Because));
}

static Draft &describeFailure(Draft &Found, LaunchOnArch &Launch, Failure Why,
                              Verbs Words) {
  if (Why.How == Certainty::Always)
    append_range(Why.Assumed, Launch.approximations());
  if (Launch.variesByDevice())
    Why.Scope = FailsOn::SomeDevices;
  if (Why.How == Certainty::Sometimes && Why.When)
    noteWitness(Found, Launch.inputs(), *Why.When);
  return describeFailure(Found, Launch.Kernel, std::move(Why), Words);
}

/// "launch<...>", where the arguments are long.
static std::string shortName(StringRef Function) {
  constexpr size_t Longest = 48;
  return Function.size() <= Longest || !Function.contains('<')
             ? Function.str()
             : (Function.split('<').first + "<...>").str();
}

static void noteCallers(Draft &Found, const Step &Reached) {
  if (Reached.InLibrary)
    Found.Route.push_back({*Reached.InLibrary, "in the library, here"});
  for (const Caller &Call : Reached.Callers)
    Found.Route.push_back(
        {Call.Where,
         Call.Callee.empty() || Call.Callee.starts_with("operator")
             ? "called from here"
             : "in the call of '" + shortName(Call.Callee) + "' here"});
}

void noteWitness(DraftDetails &Found, StepInputs &Inputs, const Term &When) {
  if (std::optional<Witness> Least = Inputs.example(When))
    Found.Notes.push_back(
        {Least->Input->Name->Where, "it happens " + Least->text()});
}

void noteSource(DraftDetails &Found, StringRef What,
                const std::optional<ValueSource> &Source) {
  if (Source)
    Found.Notes.push_back(
        {Source->Where, formatv("{0} comes from '{1}'", What, Source->Name)});
}

Draft &Findings::add(const Setup &On, const Location &Where, StringRef Cause) {
  Draft &Found = Drafts.emplace_back();
  Found.Check = Check;
  Found.Where = Where;
  Found.Cause = Cause;
  Found.Device = On.Device;
  return Found;
}

Draft &Findings::add(LaunchOnArch &Launch, StringRef Cause) {
  Draft &Found = add(Launch, Launch.Facts.At.Where, Cause);
  if (Launch.Kernel) {
    Found.Kernel = Launch.Kernel->Source;
    Found.Launched = Launch.Kernel->Source->Where;
  }
  if (const std::optional<ValueSource> &Macro = Launch.Site.Macro)
    Found.Route.push_back(
        {Macro->Where, "expanded from macro '" + Macro->Name + "'"});
  noteCallers(Found, Launch.Facts.At);
  return Found;
}

Draft &Findings::add(AttributeCallOnArch &Call, StringRef Cause) {
  Draft &Found = add(Call.Values.On, Call.Facts.At.Where, Cause);
  if (Call.Kernel)
    Found.Kernel = Call.Kernel->Source;
  noteCallers(Found, Call.Facts.At);
  return Found;
}

/// Of the latest draft and an earlier one for the same input.
DraftDetails &Findings::keepLeast(EntryOnArch &Entry, const Witness &From) {
  const NamedInput &Input = *From.Input;
  const ValueName &Read = Input.Source ? *Input.Source : *Input.Name;
  Drafts.back().Notes.push_back(
      {Read.Where,
       Input.Source
           ? formatv("'{0}' is '{1}'", Input.Name->Text, Read.Text).str()
           : formatv("'{0}' comes from here", Read.Text).str()});
  auto [Known, IsNew] = Entry.Reported.try_emplace(
      {Check, Input.Identity}, Drafts.size() - 1, From.Value);
  auto &[Index, Least] = Known->second;
  if (IsNew)
    return Drafts.back();
  Draft Latest = std::move(Drafts.back());
  Drafts.pop_back();
  if (From.Value >= Least)
    return Dropped = {};
  Least = From.Value;
  return Drafts[Index] = std::move(Latest);
}

DraftDetails &Findings::warnOnce(LaunchOnArch &Launch, StringRef Cause,
                                 const Witness &From, Statement Headline,
                                 std::string Detail) {
  describe(add(Launch, Cause), std::move(Headline), std::move(Detail));
  return keepLeast(Launch.Values, From);
}

DraftDetails &Findings::warnOnce(AttributeCallOnArch &Call, StringRef Cause,
                                 const Witness &From, Statement Headline,
                                 std::string Detail) {
  describe(add(Call, Cause), std::move(Headline), std::move(Detail));
  return keepLeast(Call.Values, From);
}

DraftDetails &Findings::refuse(LaunchOnArch &Launch, StringRef Cause,
                               Failure Why) {
  Launch.Refused = std::max<std::optional<Certainty>>(Launch.Refused, Why.How);
  if (Launch.Facts.At.Handling == OnFailure::Recovers)
    return Dropped = {};
  if (Launch.Facts.At.Handling == OnFailure::MayRecover)
    Why.Assumed.push_back({Guess::MayRecover});
  Draft &Found = add(Launch, Cause);
  Found.Stops = Draft::Reach::Launch;
  return describeFailure(Found, Launch, std::move(Why), {});
}

DraftDetails &Findings::refuse(AttributeCallOnArch &Call, StringRef Cause,
                               Failure Why, Verbs Words) {
  const Step &At = Call.Facts.At;
  if (At.Handling == OnFailure::Recovers)
    return Dropped = {};
  if (At.Handling == OnFailure::MayRecover)
    Why.Assumed.push_back({Guess::MayRecover});
  append_range(Why.Assumed, Call.Here.approximations());
  Draft &Found = add(Call, Cause);
  if (Why.How == Certainty::Sometimes && Why.When) {
    StepInputs Inputs(Call.Values, At, Call.Here, Call.Facts.Value);
    noteWitness(Found, Inputs, *Why.When);
  }
  return describeFailure(Found, Call.Kernel, std::move(Why), Words);
}

DraftDetails &Findings::fault(LaunchOnArch &Launch, StringRef Cause,
                              Failure Why, Verbs Words) {
  if (Launch.Facts.Executes != Execution::Runs)
    Why.Assumed.push_back({Guess::NodeUpdate});
  return describeFailure(add(Launch, Cause), Launch, std::move(Why), Words);
}

DraftDetails &Findings::reject(const Setup &On, const Location &Where,
                               StringRef Cause, Statement Headline,
                               std::string Detail) {
  Draft &Found = add(On, Where, Cause);
  Found.Stops = Draft::Reach::File;
  decideSeverity(Found, Certainty::Always, FailsOn::SomeDevices, {});
  return describe(Found, std::move(Headline), std::move(Detail));
}

DraftDetails &Findings::reject(const KernelOnArch &Kernel, StringRef Cause,
                               Statement Headline, std::string Detail) {
  DraftDetails &Found = reject(Kernel, Kernel.Source->Where, Cause,
                               std::move(Headline), std::move(Detail));
  Found.Kernel = Kernel.Source;
  return Found;
}

DraftDetails &Findings::warn(LaunchOnArch &Launch, StringRef Cause,
                             Statement Headline, std::string Detail) {
  return describe(add(Launch, Cause), std::move(Headline), std::move(Detail));
}

DraftDetails &Findings::warn(const KernelOnArch &Kernel, StringRef Cause,
                             Statement Headline, std::string Detail) {
  Draft &Found = add(Kernel, Kernel.Source->Where, Cause);
  Found.Kernel = Kernel.Source;
  return describe(Found, std::move(Headline), std::move(Detail));
}

} // namespace rure
