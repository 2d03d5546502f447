# A project that never enables C++, against each installed library.
cmake_minimum_required(VERSION 3.21)
project(c_only LANGUAGES C)

find_package(lissom 0.1 REQUIRED)
foreach(library IN ITEMS runtime runtime_shared authoring authoring_shared)
  add_executable(${library} ../../../examples/play_graph.c)
  target_link_libraries(${library} PRIVATE lissom::${library})
endforeach()
