// The open files and their analyses: what to run when, and what to publish.

#ifndef RURE_LIB_EDITOR_WORKSPACE_H
#define RURE_LIB_EDITOR_WORKSPACE_H

#include "Document.h"
#include "Present.h"
#include "TaskQueue.h"

#include <set>

namespace rure::editor {

/// The ids of our own requests to the editor start with it.
inline constexpr llvm::StringLiteral RequestPrefix = "rure-";

/// Every method needs Lock held, which the workspace takes itself when an
/// analysis ends. None waits for anything.
class Workspace {
public:
  Workspace(std::mutex &Lock, Outbox &Editor,
            std::vector<std::string> WorkerCommand)
      : Lock(Lock), Editor(Editor), Tasks(std::move(WorkerCommand)) {}

  Document *find(const std::string &Path);
  void open(Document Opened);
  void change(Document &Changed, const llvm::json::Array &Changes);
  void save(Document &Saved);
  void close(Document &Closed);
  /// Takes the parameters of clangd's notification, and sends ours instead.
  void publishWithClangd(const std::string &Path,
                         const llvm::json::Object &Params);

  Presenter presenter(const std::string &RealPath) const;
  Request request(Request::Type Wanted, const std::string &File) const {
    return {Wanted, File, DatabaseDir, FallbackFlags};
  }

  ClientTraits Client;
  /// From the editor's initializationOptions.
  std::string DatabaseDir;
  std::vector<std::string> FallbackFlags;

private:
  struct SourceState : Analysis {
    /// Of the latest analysis, which may be later than the one in Found.
    std::string Problem;
    /// The analysis whose answer is awaited.
    std::optional<uint64_t> Awaited;
  };
  enum class Urgency { Now, AfterPause, WhenIdle };

  void chooseSource(const Document &Doc);
  void setSource(Document &Doc, const std::string &Source);
  void dropUnusedSources();
  void analyse(const std::string &Source, Urgency When);
  void reanalyseOthers(const Document &Changed);
  void acceptEarly(const std::string &Source, Results Fresh);
  void notifySources(const std::string &Source, llvm::StringRef Method);
  void accept(const std::string &Source, Results Fresh);

  void publish(const std::string &RealPath);
  void publish(Document &Doc, std::optional<int64_t> Version);
  void send(llvm::StringRef Uri, llvm::json::Array Diagnostics,
            std::optional<int64_t> Version);
  std::string uriOf(const std::string &RealPath) const;

  std::mutex &Lock;
  Outbox &Editor;
  /// By Path.
  std::map<std::string, Document> Documents;
  /// By real path.
  std::map<std::string, SourceState> Sources;
  uint64_t LastSerial = 0;
  /// Last, so that its thread ends before the rest is destroyed.
  TaskQueue Tasks;
};

} // namespace rure::editor

#endif // RURE_LIB_EDITOR_WORKSPACE_H
