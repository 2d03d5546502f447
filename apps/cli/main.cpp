#include <cstdio>
#include <exception>

#include "command.hpp"
#include "console.hpp"
#include "lissom/simd.hpp"

namespace lissom::cli {
namespace {

int run(int argc, const char* const* argv) {
  const Command commands[] = {
      info_command(), pose_command(), schema_command(), new_command(),   check_command(),
      run_command(),  bake_command(), pack_command(),   bench_command(), view_command(),
  };
  const Invocation invocation = parse(commands, argc, argv);
  if (invocation.command == nullptr) return invocation.status;
  if (const Status simd = check_simd_environment(); !simd) {
    report(simd.error().message());
    return bad_usage;
  }
  const Status outcome = invocation.command->run(invocation.arguments);
  const Status status = outcome ? flush_output() : outcome;
  if (!status.error().message().empty()) report(status.error().message());
  return status ? done : bad_input;
}

}  // namespace
}  // namespace lissom::cli

int main(int argc, char** argv) {
  try {
    return lissom::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("lissom: out of memory\n", stderr);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "lissom: %s\n", failure.what());
  }
  return lissom::cli::bad_input;
}
