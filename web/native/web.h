// The whole face of the WebAssembly modules, from which `./dev bindings` generates its TypeScript side.
#ifndef LISSOM_WEB_H
#define LISSOM_WEB_H

#include "editor.h"
#include "host.h"
#include "models.h"
#include "runtime.h"

#endif
