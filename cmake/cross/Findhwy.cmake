# Highway for a platform that we have no build of it for. Its kernels are all in its headers; the library only
# asks an x86 processor what it can run.
include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)

if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy INTERFACE IMPORTED GLOBAL)
  target_link_libraries(hwy::hwy INTERFACE host_headers)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(AMD64|x86_64)$")
    add_library(hwy_supported_targets STATIC ${CMAKE_CURRENT_LIST_DIR}/supported_targets.cpp)
    target_link_libraries(hwy_supported_targets PRIVATE host_headers)
    target_link_libraries(hwy::hwy INTERFACE hwy_supported_targets)
  endif()
endif()
set(hwy_FOUND TRUE)
