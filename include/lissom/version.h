// The version of these headers, for C and C++. The build takes its own from here.
#ifndef LISSOM_VERSION_H
#define LISSOM_VERSION_H

#define LISSOM_VERSION_MAJOR 0
#define LISSOM_VERSION_MINOR 2
#define LISSOM_VERSION_PATCH 0

#define LISSOM_DETAIL_DOTTED(major, minor, patch) #major "." #minor "." #patch
#define LISSOM_DETAIL_VERSION(major, minor, patch) LISSOM_DETAIL_DOTTED(major, minor, patch)
#define LISSOM_VERSION_STRING \
  LISSOM_DETAIL_VERSION(LISSOM_VERSION_MAJOR, LISSOM_VERSION_MINOR, LISSOM_VERSION_PATCH)

#endif
