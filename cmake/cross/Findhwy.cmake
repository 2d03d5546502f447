# Highway for a platform that we have no build of it for. The runtime needs only its headers.
include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)

if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy INTERFACE IMPORTED GLOBAL)
  target_link_libraries(hwy::hwy INTERFACE host_headers)
endif()
set(hwy_FOUND TRUE)
