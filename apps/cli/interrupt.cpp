#include "interrupt.hpp"

#include <atomic>
#include <csignal>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace lissom::cli {
namespace {

std::atomic<const char*> doomed = nullptr;

void remove_and_end(int signal) {
  if (const char* path = doomed.load()) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

RemovedOnInterrupt::RemovedOnInterrupt(std::string path) : path_(std::move(path)) {
  if (path_.empty()) return;
  doomed = path_.c_str();
  for (const int signal : {SIGINT, SIGTERM}) {
    // A shell has its background jobs ignore Ctrl-C.
    if (std::signal(signal, remove_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

RemovedOnInterrupt::~RemovedOnInterrupt() { doomed = nullptr; }

}  // namespace lissom::cli
