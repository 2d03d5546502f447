// What each pointer in the C API points at, and for how long. Compilers see nothing here; the bindings for
// other languages are generated from it. An `owner` is a parameter, whose handle keeps the memory alive, or
// one of:
//
// handle   The handle that the struct describes.
// frame    Until the character's next frame ends, or it is reloaded.
// call     Until the callback returns, or until the next call on the same handle.
// program  For ever.
//
// An array names the parameter or field that counts its elements, or its bytes if it is of `void`. With two,
// as in LISSOM_OUT_ARRAY(count, stride), it holds their product.
#ifndef LISSOM_C_ANNOTATIONS_H
#define LISSOM_C_ANNOTATIONS_H

#ifdef LISSOM_DESCRIBE
#define LISSOM_DETAIL_NOTE(text) __attribute__((annotate(text)))
#else
#define LISSOM_DETAIL_NOTE(text)
#endif

// The caller's memory, which the call reads, writes, or reads and then writes.
#define LISSOM_IN LISSOM_DETAIL_NOTE("in")
#define LISSOM_OUT LISSOM_DETAIL_NOTE("out")
#define LISSOM_INOUT LISSOM_DETAIL_NOTE("inout")
#define LISSOM_IN_ARRAY(...) LISSOM_DETAIL_NOTE("in;count=" #__VA_ARGS__)
#define LISSOM_OUT_ARRAY(...) LISSOM_DETAIL_NOTE("out;count=" #__VA_ARGS__)
#define LISSOM_INOUT_ARRAY(...) LISSOM_DETAIL_NOTE("inout;count=" #__VA_ARGS__)

// The other side's memory, which is never to be freed: a result, a field, or what a `T**` is pointed at.
#define LISSOM_BORROWED(owner) LISSOM_DETAIL_NOTE("borrowed;owner=" #owner)
#define LISSOM_BORROWED_ARRAY(owner, ...) LISSOM_DETAIL_NOTE("borrowed;owner=" #owner ";count=" #__VA_ARGS__)

/// Only passed on, and never looked through.
#define LISSOM_OPAQUE LISSOM_DETAIL_NOTE("opaque")

/// Beside another: it may be null.
#define LISSOM_OPTIONAL LISSOM_DETAIL_NOTE("optional")
/// Beside another: the library goes on using the memory after the call.
#define LISSOM_KEPT LISSOM_DETAIL_NOTE("kept")

#endif
