#pragma once
// Helpers for the calls that read source files.
#include "authoring/io/guarded.hpp"
#include "capi/objects.hpp"
#include "lissom/c/authoring.h"
#include "lissom/script.hpp"

namespace lissom::capi {

// clang-format off
template <> struct Traits<lissom_script> : HandleOf<Kind::script, Script> {};
template <> struct Traits<lissom_buffer> : HandleOf<Kind::buffer, std::string> {};
template <> struct Traits<lissom_load_cache> : HandleOf<Kind::load_cache, LoadCache> {};
// clang-format on

/// The returned options point into `host` and `held`.
Result<GraphFileOptions> convert(const lissom_file_options& host, HeldGraphOptions& held);

/// Calls `load` on `path` with the host's options, and writes a handle for the result to `out`.
template <class Handle, class Load>
Status add_loaded(lissom_context* context, const char* path, const lissom_file_options* given, Handle* out,
                  const Load& load) {
  return guarded(path, [&]() -> Status {
    LISSOM_LET(host, options_of(given));
    HeldGraphOptions held(context);
    LISSOM_LET(options, convert(host, held));
    std::vector<std::string> files;
    options.files = &files;
    LoadCache cache;  // It is copied because a callback might destroy the handle.
    if (host.cache.id != 0) {
      LISSOM_LET(kept, find(context, host.cache));
      options.cache = &(cache = *kept);
    }

    auto loaded = load(options);

    if (LoadCache* kept = lookup(context, host.cache)) *kept = cache;
    if (host.file != nullptr) {
      for (const std::string& file : files) host.file(host.user, file.c_str());
    }
    return add(context, std::move(loaded), out);
  });
}

}  // namespace lissom::capi
