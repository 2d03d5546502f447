# A project of its own, against an installed lissom:
#
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.21)
project(lissom_examples LANGUAGES C CXX)

find_package(lissom 0.2 REQUIRED COMPONENTS runtime authoring)
find_package(Threads REQUIRED)

# This one loads a pack, as a shipped game does, so the runtime is all that it needs.
add_executable(play_graph_c play_graph.c)
set_target_properties(play_graph_c PROPERTIES C_STANDARD 99)
target_link_libraries(play_graph_c PRIVATE lissom::runtime)

add_executable(own_assets own_assets.c)
set_target_properties(own_assets PROPERTIES C_STANDARD 99)
target_link_libraries(own_assets PRIVATE lissom::authoring)

foreach(example IN ITEMS sample_and_blend play_graph crowd_threads rewind_server custom_node)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE lissom::authoring)
endforeach()
add_executable(course course/main.cpp)
target_link_libraries(course PRIVATE lissom::authoring)
# It uses POSIX sockets.
if(UNIX)
  add_executable(network network/main.cpp)
  target_link_libraries(network PRIVATE lissom::authoring)
endif()
target_link_libraries(crowd_threads PRIVATE Threads::Threads)
# A node's own arithmetic gives the same bits everywhere only if multiplies and adds are not fused.
if(NOT MSVC)
  target_compile_options(custom_node PRIVATE -ffp-contract=off)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(custom_node PRIVATE /clang:-ffp-contract=off)
endif()

find_package(Bullet QUIET)
if(BULLET_FOUND)
  add_executable(ragdoll ragdoll/main.cpp)
  target_include_directories(ragdoll SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(ragdoll PRIVATE lissom::authoring ${BULLET_LIBRARIES})
else()
  message(STATUS "Leaving out the ragdoll, which needs Bullet")
endif()

find_package(SDL2 QUIET)
find_package(OpenGL QUIET)
# Windows would need a loader for OpenGL's functions.
if(SDL2_FOUND AND OPENGL_FOUND AND NOT WIN32)
  add_executable(window window/main.cpp window/renderer.cpp)
  add_executable(motion_matching window/matching.cpp window/renderer.cpp)
  foreach(example IN ITEMS window motion_matching)
    target_link_libraries(${example} PRIVATE lissom::authoring SDL2::SDL2 OpenGL::GL)
  endforeach()
else()
  message(STATUS "Leaving out the window, which needs SDL2 and OpenGL")
endif()
