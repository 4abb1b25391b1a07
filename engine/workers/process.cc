#include "engine/workers/process.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <vector>

#include "absl/log/absl_check.h"
#include "backends/python_host.h"

namespace opsieve {

absl::Duration Now() {
  return absl::FromChrono(std::chrono::steady_clock::now().time_since_epoch());
}

Channel::~Channel() { close(socket_); }

void Channel::Send(const Json& message) const {
  const std::string line = Compact(message) + '\n';
  for (std::string_view left = line; !left.empty();) {
    const ssize_t sent = send(socket_, left.data(), left.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) left.remove_prefix(sent);
  }
}

std::optional<Json> Channel::Receive(bool wait) {
  size_t end = received_.find('\n');
  while (end == std::string::npos) {
    char chunk[65536];
    const ssize_t count =
        recv(socket_, chunk, sizeof chunk, wait ? 0 : MSG_DONTWAIT);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return std::nullopt;
    received_.append(chunk, count);
    end = received_.find('\n', received_.size() - count);
  }
  Json message = Json::parse(std::string_view(received_).substr(0, end));
  received_.erase(0, end + 1);
  return message;
}

void Channel::Await(std::span<const Channel* const> channels,
                    absl::Duration limit) {
  std::vector<pollfd> sockets;
  for (const Channel* channel : channels)
    sockets.push_back({channel->socket_, POLLIN, 0});
  const timespec time = absl::ToTimespec(limit);
  const int ready = ppoll(sockets.data(), sockets.size(), &time, nullptr);
  // A child closes its socket a moment before it can be waited for.
  for (const pollfd& socket : sockets) {
    if (ready > 0 && (socket.revents & POLLHUP) != 0) return void(usleep(50));
  }
}

Process::Process(absl::FunctionRef<void(Channel&)> body) {
  int sockets[2];
  ABSL_PCHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0);
  std::fflush(nullptr);
  const pid_t parent = getpid();
  pid_ = ThePythonHost() ? ThePythonHost()->Fork() : fork();
  ABSL_PCHECK(pid_ >= 0);
  close(sockets[pid_ == 0 ? 0 : 1]);
  channel_.emplace(sockets[pid_ == 0 ? 1 : 0]);
  if (pid_ != 0) return;
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Nothing may unwind into the copy of the parent's stack.
  [&]() noexcept {
    if (getppid() == parent) body(*channel_);
  }();
  _exit(0);
}

Process::~Process() { Kill(); }

std::optional<int> Process::ExitStatus() {
  if (int status; !status_ && waitpid(pid_, &status, WNOHANG) == pid_)
    status_ = status;
  return status_;
}

void Process::Kill() {
  if (status_) return;
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  status_ = status;
}

}  // namespace opsieve
