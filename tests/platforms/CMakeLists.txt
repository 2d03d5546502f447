# Another build of the runtime, for another compiler or platform, with `replay` and the C example on top. It
# takes lissom in as a game would: by add_subdirectory, or by FetchContent if given a URL.
cmake_minimum_required(VERSION 3.21)
project(lissom_platform LANGUAGES C CXX)

set(LISSOM_GIT_URL "" CACHE STRING "Where to fetch lissom from, in place of this checkout")

get_filename_component(root ../.. ABSOLUTE)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(CMAKE_CROSSCOMPILING)
  list(APPEND CMAKE_MODULE_PATH ${root}/cmake/cross)
endif()

set(LISSOM_AUTHORING OFF CACHE BOOL "")
if(LISSOM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(lissom GIT_REPOSITORY ${LISSOM_GIT_URL} GIT_TAG origin/main)
  FetchContent_MakeAvailable(lissom)
else()
  add_subdirectory(${root} lissom)
endif()

add_executable(play_graph_c ${root}/examples/play_graph.c)
target_link_libraries(play_graph_c PRIVATE $<IF:$<BOOL:${LISSOM_SHARED}>,lissom::runtime_shared,lissom::runtime>)

# Of the authoring library it needs only the script reader, which stays unoptimised to compile quickly.
file(GLOB reader CONFIGURE_DEPENDS ${root}/src/authoring/script/*.cpp)
foreach(source IN ITEMS compile/file_notes compile/loading io/files io/paths io/text json/parse)
  list(APPEND reader ${root}/src/authoring/${source}.cpp)
endforeach()
add_executable(replay replay.cpp packs_only.cpp ${reader})
set_target_properties(replay PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(replay PRIVATE ${root}/src)
target_compile_options(replay PRIVATE -O0 -ffp-contract=off)
include(${root}/cmake/cross/host_headers.cmake)
target_link_libraries(replay PRIVATE lissom::runtime host_headers)
