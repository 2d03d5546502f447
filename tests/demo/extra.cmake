# The example that `./dev demo` draws.
add_executable(course ${PROJECT_SOURCE_DIR}/examples/course/main.cpp)
lissom_configure(course)
target_link_libraries(course PRIVATE lissom::authoring)
