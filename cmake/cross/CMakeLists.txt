# The runtime and the determinism tests for a platform whose libraries we do not have:
#
#   cmake -S cmake/cross -B build/arm -G Ninja --toolchain aarch64.cmake
#
# It takes the header-only libraries and GoogleTest's sources from the host, and leaves out the importers and
# exporters, which link to others.
cmake_minimum_required(VERSION 3.21)
project(lissom_cross LANGUAGES CXX)

set(LISSOM_HOST_HEADERS /usr/include CACHE PATH "Holds hwy/, nlohmann/ and fmt/")
set(LISSOM_GTEST_SOURCES /usr/src/googletest/googletest CACHE PATH "Holds src/gtest-all.cc")
get_filename_component(root ../.. ABSOLUTE)
set(CMAKE_CXX_STANDARD 20)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
add_compile_options(-ffunction-sections)
add_link_options(-Wl,--gc-sections)

# The host's whole include folder would shadow the target's C library.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/host)
foreach(library IN ITEMS hwy nlohmann fmt)
  file(CREATE_LINK ${LISSOM_HOST_HEADERS}/${library} ${PROJECT_BINARY_DIR}/host/${library} SYMBOLIC)
endforeach()
add_library(host_headers INTERFACE IMPORTED GLOBAL)
target_include_directories(host_headers INTERFACE ${PROJECT_BINARY_DIR}/host)
target_compile_definitions(host_headers INTERFACE FMT_HEADER_ONLY)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR})
set(LISSOM_AUTHORING OFF CACHE BOOL "" FORCE)
add_subdirectory(${root} lissom)
target_compile_options(lissom_runtime PRIVATE -O2)

# Only what the tests reach is linked, and it stays unoptimised to compile quickly.
lissom_sources(support ${root}/src/authoring ${root}/tests/support)
list(FILTER support EXCLUDE REGEX "/src/authoring/(import|export)/")
add_library(support STATIC ${support} ${LISSOM_GTEST_SOURCES}/src/gtest-all.cc ${LISSOM_GTEST_SOURCES}/src/gtest_main.cc)
lissom_configure(support)
target_include_directories(support SYSTEM PUBLIC ${LISSOM_GTEST_SOURCES}/include PRIVATE ${LISSOM_GTEST_SOURCES})
target_include_directories(support PUBLIC ${root}/src ${root}/tests)
target_link_libraries(support PUBLIC lissom::runtime host_headers)

# Every file with a test suite whose name has "Determinism" in it, and the helpers beside such files.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${root}/tests/*_test.cpp)
foreach(test IN LISTS tests)
  file(STRINGS ${test} suites REGEX "^TEST(_[FP])?\\([A-Za-z0-9]*Determinism")
  if(suites)
    list(APPEND chosen ${test})
    get_filename_component(folder ${test} DIRECTORY)
    lissom_sources(helpers ${folder})
    list(FILTER helpers EXCLUDE REGEX "_test\\.cpp$")
    target_sources(support PRIVATE ${helpers})
  endif()
endforeach()
if(NOT chosen)
  message(FATAL_ERROR "No test suite has Determinism in its name")
endif()
add_executable(determinism_tests ${chosen})
lissom_configure(determinism_tests)
target_link_libraries(determinism_tests PRIVATE support)

enable_testing()
add_test(NAME determinism COMMAND determinism_tests --gtest_filter=*Determinism* WORKING_DIRECTORY ${root})
