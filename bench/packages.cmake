# What the Python and C# packages are compared with: its time, and the example's output.
add_executable(crowd_native ${PROJECT_SOURCE_DIR}/bindings/bench/crowd.cpp)
add_executable(play_graph EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/play_graph.cpp)
foreach(target IN ITEMS crowd_native play_graph)
  lissom_configure(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(${target} PRIVATE lissom::authoring)
endforeach()
set_target_properties(play_graph PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
