# What every target of ours is compiled with.
function(lissom_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise /utf-8)
  else()
    # A fused multiply-add rounds once, and so gives other bits than a processor without one.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                                             -Wno-missing-field-initializers)
  endif()
endfunction()

# Every C++ source under the given folders of the current one.
function(lissom_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# A library of ours. Its objects also make the shared library, or go into one of the host's.
function(lissom_add_library name)
  add_library(lissom_${name} STATIC ${ARGN})
  add_library(lissom::${name} ALIAS lissom_${name})
  lissom_configure(lissom_${name})
  set_target_properties(lissom_${name} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF AND NOT EMSCRIPTEN)
    # Lets one public function be inlined into another.
    target_compile_options(lissom_${name} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()
