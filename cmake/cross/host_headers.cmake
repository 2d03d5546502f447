# The target `host_headers`: this machine's header-only libraries, for a compiler that targets another.
if(TARGET host_headers)
  return()
endif()

set(LISSOM_HOST_HEADERS /usr/include CACHE PATH "Holds hwy/, fmt/ and the other libraries' folders")

# The whole include folder would shadow the target's C library.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/host)
foreach(library IN ITEMS hwy nlohmann fmt fast_float utf8 rapidjson boost)
  file(CREATE_LINK ${LISSOM_HOST_HEADERS}/${library} ${CMAKE_BINARY_DIR}/host/${library} SYMBOLIC)
endforeach()
add_library(host_headers INTERFACE IMPORTED GLOBAL)
target_include_directories(host_headers INTERFACE ${CMAKE_BINARY_DIR}/host)
target_compile_definitions(host_headers INTERFACE FMT_HEADER_ONLY)
