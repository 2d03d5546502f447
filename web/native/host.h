// What the WebAssembly modules import from JavaScript.
#ifndef LISSOM_WEB_HOST_H
#define LISSOM_WEB_HOST_H

#include "lissom/lissom.h"

#ifdef __cplusplus
#define LISSOM_IMPORT extern "C" __attribute__((import_module("lissom")))
#else
#define LISSOM_IMPORT
#endif

/// Ends the current call with a JavaScript exception.
LISSOM_IMPORT __attribute__((noreturn)) void host_fail(lissom_status status, const char* message);
LISSOM_IMPORT double host_milliseconds(void);
LISSOM_IMPORT void host_memory_grew(void);
/// Writes six significant digits and a zero byte, which take at most 24 bytes.
LISSOM_IMPORT void host_format(double number, void* out);

LISSOM_IMPORT void host_report(void* user, lissom_severity severity, const char* message);
LISSOM_IMPORT lissom_status host_read(void* user, const char* path, const void** data, size_t* size);
/// Whether a symbolic link takes `path` out of `folder`, which is empty for the current one.
LISSOM_IMPORT bool host_leaves_folder(const char* folder, const char* path);
LISSOM_IMPORT void host_progress(void* user, double fraction);
LISSOM_IMPORT void host_file(void* user, const char* path);

LISSOM_IMPORT void host_update(void* user, lissom_character character, lissom_instance_kind kind,
                               const char* instance, float dt);
LISSOM_IMPORT void host_event(void* user, const lissom_event* event);

LISSOM_IMPORT void host_node(void* user, const char* name, const char* type, float weight);
LISSOM_IMPORT void host_link(void* user, const char* input, float weight);
LISSOM_IMPORT void host_number(void* user, const char* key, double value);
LISSOM_IMPORT void host_text(void* user, const char* key, const char* value);
LISSOM_IMPORT void host_share(void* user, const char* name, float weight);
LISSOM_IMPORT void host_shape(void* user, const lissom_debug_shape* shape);

// Decompression. Each returns false for damaged data.

typedef int32_t lissom_web_meshopt_mode;
enum { LISSOM_WEB_MESHOPT_ATTRIBUTES = 0, LISSOM_WEB_MESHOPT_TRIANGLES = 1, LISSOM_WEB_MESHOPT_INDICES = 2 };

LISSOM_IMPORT bool host_inflate(const void* packed, size_t packed_size, void* out, size_t size);
LISSOM_IMPORT bool host_meshopt(const void* packed, size_t packed_size, size_t count, size_t stride,
                                lissom_web_meshopt_mode mode, void* out);
/// The host keeps the decoded geometry until host_draco_close.
LISSOM_IMPORT bool host_draco_open(const void* packed, size_t packed_size, size_t* points, size_t* indices);
LISSOM_IMPORT bool host_draco_indices(uint32_t* out);
LISSOM_IMPORT bool host_draco_attribute(uint32_t id, uint32_t component_type, size_t width, void* out);
LISSOM_IMPORT void host_draco_close(void);

#endif
