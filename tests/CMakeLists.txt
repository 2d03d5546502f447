find_package(GTest REQUIRED)
find_package(fmt REQUIRED)

set(LISSOM_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "Real files to test with, if there are any")

lissom_sources(support_sources support)
add_library(lissom_test_support STATIC ${support_sources})
lissom_configure(lissom_test_support)
target_include_directories(lissom_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lissom_test_support PUBLIC lissom::authoring fmt::fmt GTest::gtest_main)
# Tests spend their time in the libraries, and compile several times faster unoptimised.
target_compile_options(lissom_test_support PUBLIC $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# One program for each folder of *_test.cpp files.
file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(tests)
    lissom_sources(sources ${folder})
    add_executable(${folder}_tests ${sources})
    lissom_configure(${folder}_tests)
    target_link_libraries(${folder}_tests PRIVATE lissom_test_support)
    include(${folder}/extra.cmake OPTIONAL)
    add_test(NAME ${folder} COMMAND ${folder}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT LISSOM_TEST_DATA=${LISSOM_TEST_DATA})
  endif()
endforeach()

include(platforms/native.cmake)
include(compat/releases.cmake)
