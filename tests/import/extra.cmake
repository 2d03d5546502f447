find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
target_link_libraries(import_tests PRIVATE draco::draco meshoptimizer::meshoptimizer)
