#pragma once
#include <string>

namespace lissom::cli {

/// While this exists, a signal that ends the program, such as Ctrl-C, first removes a half-written file. Only
/// one exists at a time.
class RemovedOnInterrupt {
 public:
  /// An empty path does nothing.
  explicit RemovedOnInterrupt(std::string path);
  RemovedOnInterrupt(const RemovedOnInterrupt&) = delete;
  RemovedOnInterrupt& operator=(const RemovedOnInterrupt&) = delete;
  ~RemovedOnInterrupt();

 private:
  std::string path_;
};

}  // namespace lissom::cli
