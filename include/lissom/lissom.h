// The C API (C99); see docs/c-api.md. Names and meanings are those of the C++ headers. For every call:
//
// Failure    It returns a lissom_status, and lissom_error_message says what went wrong. A stale handle, a
//            null pointer or a short buffer is such a failure. A call that fails changes nothing.
// Ownership  A handle that a call writes is yours until you destroy it or its context. Handles may be
//            destroyed in any order. What you pass in is copied, unless the call says otherwise.
// Threads    A context and its handles are for one thread at a time; see lissom_crowd_evaluate.
// Structs    Zero a struct of options and set what you need, or pass null for the defaults. `reserved` is
//            room for later versions, and must stay zero.
// Text       UTF-8, ended by a zero byte.
#ifndef LISSOM_LISSOM_H
#define LISSOM_LISSOM_H

#include "lissom/c/assets.h"
#include "lissom/c/authoring.h"
#include "lissom/c/character.h"
#include "lissom/c/context.h"
#include "lissom/c/convention.h"
#include "lissom/c/crowd.h"
#include "lissom/c/graph.h"
#include "lissom/c/inspector.h"
#include "lissom/c/model.h"
#include "lissom/c/network.h"
#include "lissom/c/node.h"
#include "lissom/c/pose.h"
#include "lissom/c/ragdoll.h"
#include "lissom/c/types.h"

#endif
