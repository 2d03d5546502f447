# Compiles each folder of a target as one file, which is several times quicker than parsing the same headers
# again for each source. Highway's kernels include themselves, and so stay apart, in the target's LISSOM_KERNELS.
function(lissom_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LISSOM_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} kernel REGEX "^#include <hwy/")
    if(kernel)
      set_property(TARGET ${target} APPEND PROPERTY LISSOM_KERNELS ${source})
    elseif(source MATCHES "([a-z_]+)/(\\./)?[^/]+$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()

# What every target of ours is compiled with.
function(lissom_configure target)
  lissom_join_folders(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # A fused multiply-add rounds once, and so gives other bits than a processor without one.
  if(MSVC AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # To clang-cl, /fp:precise alone allows them.
    target_compile_options(${target} PRIVATE /W3 /utf-8 /fp:precise /clang:-ffp-contract=off)
  elseif(MSVC)
    # MSVC has only a pragma to forbid them. Its warning 5030 is about the other compilers' attributes.
    target_compile_options(${target} PRIVATE /W3 /wd5030 /utf-8 /Zc:preprocessor /fp:precise
                                             /FI${PROJECT_SOURCE_DIR}/src/base/msvc_arithmetic.hpp)
  else()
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

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF AND NOT EMSCRIPTEN)
  set(lissom_elf ON)
endif()

# What a C compiler leaves out when it links.
set(lissom_cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER lissom_cxx_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")

# What a user's target gets by linking lissom::NAME.
function(lissom_publish name)
  add_library(lissom::${name} ALIAS lissom_${name})
  set_target_properties(lissom_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(lissom_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# A static library, whose objects also make the shared one or go into one of the host's.
function(lissom_add_library name)
  add_library(lissom_${name} STATIC ${ARGN})
  lissom_configure(lissom_${name})
  lissom_publish(${name})
  set_target_properties(lissom_${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  foreach(library IN LISTS lissom_cxx_libraries)
    target_link_libraries(lissom_${name} INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  endforeach()
  if(lissom_elf)
    # Lets one public function be inlined into another.
    target_compile_options(lissom_${name} PRIVATE -fno-semantic-interposition)
  elseif(WIN32 AND LISSOM_SHARED)
    target_compile_definitions(lissom_${name} PRIVATE LISSOM_EXPORTS)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC does not align the stack for AVX on Windows (its bug 54412).
    target_compile_options(lissom_${name} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
endfunction()

# lissom::NAME_shared, from the objects of the static libraries in PARTS, with what those LINK.
function(lissom_add_shared_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PARTS;LINK")
  set(target lissom_${name}_shared)
  list(TRANSFORM arg_PARTS REPLACE ".+" "$<TARGET_OBJECTS:lissom_\\0>" OUTPUT_VARIABLE objects)
  add_library(${target} SHARED ${objects})
  lissom_publish(${name}_shared)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PRIVATE ${arg_LINK})
  # Until 1.0, each minor version is a new binary interface.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME lissom_${name} LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(lissom_elf)
    set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  elseif(MSVC)
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_NAME ${target})
  endif()
endfunction()
