target_sources(network_tests PRIVATE nodes/humanoid.cpp nodes/puppet.cpp nodes/random_graph.cpp)
set_source_files_properties(nodes/humanoid.cpp nodes/puppet.cpp nodes/random_graph.cpp PROPERTIES UNITY_GROUP nodes)

# The example checks itself, over sockets that it opens on the loopback interface.
if(UNIX)
  add_executable(network ${PROJECT_SOURCE_DIR}/examples/network/main.cpp)
  lissom_configure(network)
  target_link_libraries(network PRIVATE lissom::authoring)
  add_test(NAME network_example COMMAND network WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
