// A forked child, and a channel of JSON messages to and from it.

#ifndef OPSIEVE_ENGINE_WORKERS_PROCESS_H_
#define OPSIEVE_ENGINE_WORKERS_PROCESS_H_

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "core/json.h"

namespace opsieve {

// A steady clock.
absl::Duration Now();

class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // Does nothing if the other side has gone.
  void Send(const Json& message) const;
  // Null if no whole message has come. With `wait`, only once none can.
  std::optional<Json> Receive(bool wait = false);

  // Returns when one of the channels has news, or after `limit`.
  static void Await(std::span<const Channel* const> channels,
                    absl::Duration limit);

 private:
  int socket_;
  std::string received_;
};

// The child is killed when this object or its process ends. It ignores Ctrl-C,
// so that the parent decides what becomes of it.
class Process {
 public:
  explicit Process(absl::FunctionRef<void(Channel&)> body);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  Channel& channel() { return *channel_; }
  // As waitpid gives it. Null while the child runs.
  std::optional<int> ExitStatus();
  void Kill();

 private:
  pid_t pid_;
  std::optional<Channel> channel_;
  std::optional<int> status_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_WORKERS_PROCESS_H_
