# The pinned hash in this build. The folder's CMakeLists.txt is a project of its own, for the other builds.
add_executable(replay platforms/replay.cpp)
lissom_configure(replay)
target_link_libraries(replay PRIVATE lissom::authoring)

set(folder ${CMAKE_CURRENT_LIST_DIR})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/hash.txt)
file(STRINGS ${folder}/hash.txt pinned)
add_test(NAME platforms COMMAND replay every_node.json every_node.script.json --expect ${pinned}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/data)
