#include "lissom/result.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <optional>

namespace {
bool heap_is_full = false;
std::size_t heap_requests = 0;
}  // namespace

// The runtime takes all its heap memory through this overload.
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
  ++heap_requests;
  return heap_is_full ? nullptr : operator new(size, alignment);
}

namespace lissom::test {
namespace {

static_assert(sizeof(Status) == sizeof(void*));
static_assert(sizeof(Result<void*>) <= 3 * sizeof(void*));

Error no_bone() { return Error(ErrorCode::not_found, "no bone ", Quoted{"tail"}); }

TEST(Status, SuccessHasAnEmptyErrorAndAllocatesNothing) {
  const std::size_t before = heap_requests;
  const Status plain, from_empty_error = Error();
  const Result<int> result = 7;
  EXPECT_TRUE(plain && from_empty_error && result);
  for (const Error* error : {&plain.error(), &from_empty_error.error(), &result.error()}) {
    EXPECT_EQ(error->code(), ErrorCode::none);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the zero at its end is what is tested
    EXPECT_STREQ(error->message().data(), "");
  }
  EXPECT_EQ(heap_requests, before);
}

TEST(Status, CopyKeepsTheErrorAfterTheOriginalIsGone) {
  std::optional<Status> original = no_bone();
  Status copy;
  copy = *original;
  original.reset();
  copy = copy.error().in("hero.json");
  EXPECT_FALSE(copy);
  EXPECT_EQ(copy.error().code(), ErrorCode::not_found);
  EXPECT_EQ(copy.error().message(), "hero.json: no bone \"tail\"");
  copy = Status();
  EXPECT_TRUE(copy);
}

TEST(Status, FailureKeepsItsCodeWhenTheHeapIsFull) {
  for (const ErrorCode code : {ErrorCode::bad_input, ErrorCode::io, ErrorCode::bad_input}) {
    heap_is_full = true;
    const Status status = Error(code, "lost");
    const Result<int> result = Error(code, "lost");
    heap_is_full = false;
    EXPECT_FALSE(status || result);
    EXPECT_EQ(status.error().code(), code);
    EXPECT_EQ(result.error().code(), code);
    EXPECT_EQ(status.error().message(), "no memory for this error's message");
  }
}

TEST(Result, AssignmentReleasesTheValueAndLeavesTheSourceItsError) {
  const auto value = std::make_shared<int>(7);
  Result<std::shared_ptr<int>> result = value, failure = no_bone();
  EXPECT_EQ(value.use_count(), 2);
  result = std::move(failure);
  EXPECT_EQ(value.use_count(), 1);
  EXPECT_EQ(result.error().message(), no_bone().message());
  EXPECT_EQ(failure.error().message(), no_bone().message());  // NOLINT(bugprone-use-after-move)
  result = value;
  EXPECT_EQ(**result, 7);
  EXPECT_EQ(result.error().code(), ErrorCode::none);
}

TEST(ResultDeathTest, TakingTheValueOfAFailureAbortsWithItsMessage) {
  Result<std::string_view> failure = no_bone();
  EXPECT_DEATH((void)*failure, "no bone \"tail\"");
  EXPECT_DEATH((void)std::as_const(failure)->size(), "no bone \"tail\"");
  EXPECT_DEATH((void)*Result<int>(no_bone()), "no bone \"tail\"");
}

}  // namespace
}  // namespace lissom::test
