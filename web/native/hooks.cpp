#include "host.h"
#include "runtime.h"

lissom_status lissom_web_find_hooks(lissom_web_hooks* out) {
  *out = {.files = {.graph = {.report = host_report},
                    .read = host_read,
                    .progress = host_progress,
                    .file = host_file},
          .callbacks = {.update = host_update, .event = host_event},
          .inspector = {host_node, host_link, host_number, host_text, host_share, host_shape}};
  return LISSOM_OK;
}
