// The runtime calls snprintf only to put a number in a message. JavaScript does that, and saves the download
// 4 KB.
#include <cstdarg>
#include <cstring>

#include "host.h"

extern "C" int __wrap_snprintf(char* out, size_t size, const char* format, ...) {
  if (size < 24 || std::strcmp(format, "%g") != 0) host_fail(LISSOM_UNSUPPORTED, "an unknown format");
  va_list numbers;
  va_start(numbers, format);
  host_format(va_arg(numbers, double), out);
  va_end(numbers);
  return static_cast<int>(std::strlen(out));
}
