#include "Input.h"

#include "BinaryInputs.h"
#include "HostFiles.h"
#include "Prepare.h"
#include "Targets.h"
#include "rure/Commands/Commands.h"
#include "rure/Measure/Binary.h"
#include "rure/Support/Input.h"
#include "rure/Support/Paths.h"
#include "rure/Toolkit/Question.h"

#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace rure {
namespace {

constexpr StringLiteral NoNativeGpu =
    "the architecture 'native' needs a GPU, and none was found; name one "
    "instead, with --arch=sm_80 or 'ExtraArgs: [--cuda-gpu-arch=sm_80]' in "
    ".clang-tidy";

/// One remark for each cause, since a database may have thousands of entries.
std::vector<std::string> leftOutRemarks(ArrayRef<UnreadFile> Entries) {
  constexpr size_t MostNames = 3;
  std::map<std::string, std::vector<StringRef>> Names;
  for (const UnreadFile &Entry : Entries)
    Names[Entry.Cause].push_back(sys::path::filename(Entry.File));
  std::vector<std::string> Remarks;
  for (const auto &[Cause, Files] : Names)
    Remarks.push_back(
        formatv("entries of the compile database are skipped ({0}): {1}{2}",
                Cause, join(ArrayRef(Files).take_front(MostNames), ", "),
                Files.size() > MostNames
                    ? " and " + utostr(Files.size() - MostNames) + " more"
                    : ""));
  return Remarks;
}

class Gatherer {
public:
  explicit Gatherer(const RunOptions &Options) : Options(Options) {}

  Error gather() {
    for (const std::string &Glob : Options.Exclude)
      if (Error Failure = GlobPattern::create(Glob).takeError())
        return createStringError("--exclude=" + Glob + ": " +
                                 toString(std::move(Failure)));

    std::vector<std::string> Sources;
    for (const std::string &File : Options.Files)
      if (Error Failure = sortFile(File, Sources))
        return Failure;
    if (Options.Database.empty())
      return addWithFlags(Sources);
    if (Options.Files.empty() || !Sources.empty())
      return addFromDatabase(Sources);
    return Error::success();
  }

  Inputs Run;

private:
  bool isExcluded(StringRef File) const {
    return matchesAnyGlob(realPath(File), Options.Exclude);
  }

  Input &addInput(StringRef File) {
    Input &Added = Run.All.emplace_back();
    Added.Facts.File = realPath(File);
    return Added;
  }

  Expected<Input> blankInput(StringRef File) {
    Input Blank;
    Blank.Facts.File = realPath(File);
    if (Error Failure =
            configFor(Blank.Facts.File, Options.Config).moveInto(Blank.Config))
      return Failure;
    return Blank;
  }

  Error sortFile(const std::string &File, std::vector<std::string> &Sources) {
    if (isExcluded(File) || !Seen.insert(realPath(File)).second)
      return Error::success();
    if (isBinaryInput(File)) {
      Expected<Input> Blank = blankInput(File);
      if (!Blank)
        return Blank.takeError();
      addBinary(*Blank, Options, Run);
    } else if (Error Failure = readFile(File, SourceLimit).takeError()) {
      handleAllErrors(std::move(Failure), [&](const FileError &Cause) {
        addInput(File).fail("cannot read it: " +
                            Cause.messageWithoutFileInfo());
      });
    } else {
      Sources.push_back(File);
    }
    return Error::success();
  }

  Error addWithFlags(ArrayRef<std::string> Sources) {
    std::vector<std::string> Flags = Options.FlagsBefore;
    append_range(Flags, Options.Flags);
    for (const std::string &File : Sources) {
      Expected<CompileJob> Job =
          Options.Compiler == CompilerKind::Nvrtc
              ? jobFromNvrtcOptions(File, Flags, Options.ToolkitRoot)
              : jobFromFlags(File, Flags, Options.ToolkitRoot,
                             Options.Compiler);
      if (!Job)
        return Job.takeError();
      if (Error Failure = addJob(std::move(*Job)))
        return Failure;
    }
    return Error::success();
  }

  Error addFromDatabase(ArrayRef<std::string> Sources) {
    if (Options.Compiler == CompilerKind::Nvrtc)
      return createStringError("--compiler=nvrtc takes its options after '--', "
                               "not from a compile database");
    Expected<DatabaseJobs> Found =
        jobsFromDatabase(Options.Database, Sources, Options.Flags,
                         Options.ToolkitRoot, Options.FlagsBefore);
    if (!Found)
      return Found.takeError();
    Run.IsComplete = Options.Files.empty();
    if (Error Failure = addLeftOut(*Found))
      return Failure;
    for (const UnreadFile &Unread : Found->Unread)
      if (isExcluded(Unread.File))
        Run.IsComplete = false;
      else
        addInput(Unread.File).fail(Unread.Cause);
    for (CompileJob &Job : Found->Jobs)
      if (isExcluded(Job.File))
        Run.IsComplete = false;
      else if (Error Failure = addJob(std::move(Job)))
        return Failure;
    return addHostFiles(*Found);
  }

  Error addLeftOut(const DatabaseJobs &Found) {
    if (!Options.Files.empty()) {
      for (const UnreadFile &Entry : Found.LeftOut)
        addInput(Entry.File)
            .Remarks.push_back("its entry is skipped (" + Entry.Cause + ")");
      return Error::success();
    }
    Run.Remarks = leftOutRemarks(Found.LeftOut);
    if (Found.Jobs.empty() && Found.Unread.empty())
      return createStringError(
          "'" + Options.Database + "' builds no CUDA file" +
          (Run.Remarks.empty() ? "" : "; ") + join(Run.Remarks, "; "));
    Run.IsComplete = !Found.LeavesOutCuda;
    return Error::success();
  }

  /// They take the devices of the CUDA sources, and the first one's toolkit.
  Error addHostFiles(DatabaseJobs &Found) {
    std::set<Target> Devices;
    std::optional<Toolkit> Kit;
    for (const Input &File : Run.All)
      if (File.From) {
        Devices.insert(File.Facts.Devices.begin(), File.Facts.Devices.end());
        if (!Kit)
          Kit = File.From->Kit;
      }
    for (const UnreadFile &Unread : Found.UnreadHostFiles) {
      Run.IsComplete = false;
      if (!isExcluded(Unread.File))
        addInput(Unread.File).Remarks.push_back(hostFileRemark(Unread.Cause));
    }
    for (CompileJob &Job : Found.HostJobs) {
      if (isExcluded(Job.File) || !Kit) {
        Run.IsComplete = false;
        if (!Kit && !Options.Files.empty())
          addInput(Job.File).fail("it is not CUDA; name the CUDA files that "
                                  "define its kernels too");
        continue;
      }
      Expected<Input> File = blankInput(Job.File);
      if (!File)
        return File.takeError();
      if (Error Failure = applyFlagEdits(File->Config.FlagEdits, Job))
        return Failure;
      applySetting(Options.Setting, Job);
      File->Facts.Devices.assign(Devices.begin(), Devices.end());
      File->From = Source{std::move(Job), *Kit, CompilerKind::Clang, {}, {}};
      Run.All.push_back(std::move(*File));
    }
    return Error::success();
  }

  Error addJob(CompileJob Job) {
    Expected<Input> File = blankInput(Job.File);
    if (!File)
      return File.takeError();
    if (Error Failure = applyFlagEdits(File->Config.FlagEdits, Job))
      return Failure;
    applySetting(Options.Setting, Job);
    bool HasRequest = !Options.Archs.empty() || Options.AllArchs;
    if (Job.Targets.empty() && !HasRequest && Options.Database.empty())
      return createStringError(
          Job.LacksNativeGpu ? NoNativeGpu.data()
                             : "no architecture is named; add --arch=sm_80, "
                               "or --cuda-gpu-arch=sm_80 after '--'");
    Expected<Toolkit> Kit = findToolkit(Job.ToolkitRoot);
    if (!Kit)
      return Kit.takeError();
    if (Options.Compiler && !Job.BuiltBy)
      Job.BuiltBy = Options.Compiler;
    append_range(Run.Remarks, Job.Remarks);
    for (const std::string &Option : Job.IgnoredOptions)
      Run.Remarks.push_back("'" + Option +
                            "' is ignored, since the installed compiler lacks "
                            "it; registers are not judged where it is given");
    if (Job.LacksNativeGpu && !Job.Targets.empty() && !HasRequest)
      Run.Remarks.emplace_back(NoNativeGpu);
    if (!Job.BorrowedFrom.empty() &&
        StringRef(Job.File).ends_with_insensitive(".cu"))
      File->Remarks.push_back(
          ("it is not in the compile database, so it takes the flags of " +
           sys::path::filename(Job.BorrowedFrom))
              .str());
    CompilerKind Compiler =
        Options.Compiler.value_or(Job.BuiltBy.value_or(CompilerKind::Clang));
    if (Compiler == CompilerKind::Nvcc && Kit->Nvcc.empty() &&
        !Options.UseObjects)
      return createStringError("the toolkit at " + Kit->Root +
                               " has no nvcc; --compiler=clang needs none");

    File->Facts.DeviceDebug =
        is_contained(Job.ClangFlags, "--cuda-noopt-device-debug");
    bool NamesTargets = !Job.Targets.empty() || HasRequest;
    File->From = Source{std::move(Job), std::move(*Kit), Compiler, {}, {}};
    chooseRecipes(*File, Options, Run);
    if (!NamesTargets)
      File->fail(File->From->Job.LacksNativeGpu
                     ? NoNativeGpu.str()
                     : "its command names no architecture; add --arch");
    // With no usable architecture, the run's own problem says it all.
    if (!NamesTargets || !File->Facts.Devices.empty())
      Run.All.push_back(std::move(*File));
    return Error::success();
  }

  const RunOptions &Options;
  std::set<std::string> Seen;
};

/// Deals the files out in the order of their paths, which is the same on every
/// machine.
void keepShard(Inputs &Run, Shard Part) {
  std::set<std::string> Paths;
  for (const Input &File : Run.All)
    Paths.insert(File.Facts.File);
  unsigned Dealt = 0;
  std::erase_if(Paths,
                [&](auto &) { return Dealt++ % Part.Count + 1 != Part.Index; });
  std::erase_if(Run.All, [&](const Input &File) {
    if (!Paths.contains(File.Facts.File))
      Run.OtherShards.push_back(File.Facts.File);
    return !Paths.contains(File.Facts.File);
  });
  Run.IsComplete &= Part.Count == 1;
}

} // namespace

std::vector<Input *> allOf(Inputs &Run) {
  auto All = make_pointer_range(Run.All);
  return {All.begin(), All.end()};
}

std::vector<Input *> largestFirst(InputGroup Group) {
  std::vector<Input *> Files = Group;
  sort(Files,
       [](const Input *A, const Input *B) { return A->Weight > B->Weight; });
  return Files;
}

std::optional<std::string> readSource(const std::string &File,
                                      const RunOptions &Options) {
  if (auto Buffer = Options.Unsaved.find(File); Buffer != Options.Unsaved.end())
    return Buffer->second;
  auto Text = expectedToOptional(readFile(File, SourceLimit));
  return Text ? std::optional((*Text)->getBuffer().str()) : std::nullopt;
}

Expected<Inputs> gatherInputs(const RunOptions &Options) {
  keepAnswersIn(Options.Cache.Directory);
  Gatherer Gathering(Options);
  if (Error Failure = Gathering.gather())
    return Failure;
  if (Gathering.Run.All.empty() && Gathering.Run.Problems.empty())
    return createStringError("there is no file to analyse");
  reportUnsupported(Gathering.Run);
  if (Options.Part)
    keepShard(Gathering.Run, *Options.Part);
  if (Error Failure = prepareSources(Gathering.Run, Options))
    return Failure;
  return std::move(Gathering.Run);
}

} // namespace rure
