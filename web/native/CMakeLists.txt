# The WebAssembly modules of the npm package, from one set of objects. `./dev web` runs this with Emscripten.
cmake_minimum_required(VERSION 3.21)
project(lissom_web LANGUAGES CXX)

get_filename_component(root ../.. ABSOLUTE)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -msimd128")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(${root}/cmake/cross/host_headers.cmake)
list(APPEND CMAKE_MODULE_PATH ${root}/cmake/cross)
set(LISSOM_AUTHORING OFF CACHE BOOL "" FORCE)
add_compile_definitions(LISSOM_OPTIONAL_DOCS LISSOM_OPTIONAL_BAKING)
add_subdirectory(${root} lissom)
set_target_properties(lissom_runtime PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# The kernels are compiled for SIMD alone, and keep their inlining. The rest of the runtime is as small as it can be.
get_target_property(kernels lissom_runtime LISSOM_KERNELS)
target_compile_options(lissom_runtime PRIVATE -Oz -flto)
set_source_files_properties(${kernels} TARGET_DIRECTORY lissom_runtime PROPERTIES COMPILE_OPTIONS "-Os;-fno-lto")
target_compile_definitions(lissom_runtime PRIVATE HWY_COMPILE_ONLY_STATIC)

lissom_sources(authoring_sources ${root}/src/authoring ${root}/src/capi/authoring)
list(FILTER authoring_sources EXCLUDE REGEX "(_library|/io/inflate|/io/files)\\.cpp$")
add_library(authoring_library STATIC ${authoring_sources} decoders.cpp editor.cpp files.cpp models.cpp unwinding.cpp)
lissom_configure(authoring_library)
target_compile_options(authoring_library PRIVATE -fwasm-exceptions)
target_include_directories(authoring_library PUBLIC ${root}/src)
target_link_libraries(authoring_library PUBLIC lissom::runtime host_headers)

add_library(glue OBJECT hooks.cpp palette.cpp system.cpp)
lissom_configure(glue)
target_link_libraries(glue PUBLIC lissom::runtime)

# Emscripten's own link step would write JavaScript that we do not use, and spend minutes building variants of
# the system libraries that its package lacks. So the linker is run directly, with the ones that it has.
find_program(LISSOM_WASM_LD wasm-ld REQUIRED)
set(CMAKE_CXX_LINK_EXECUTABLE "${LISSOM_WASM_LD} <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_EXECUTABLE_SUFFIX .wasm)

# The names of the functions with that prefix in the given C headers.
function(declared_functions result prefix)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(header IN LISTS ARGN)
    file(READ ${header} text)
    string(REGEX MATCHALL "${prefix}[a-z_]+\\(" found "${text}")
    string(REPLACE "(" "" found "${found}")
    list(APPEND names ${found})
  endforeach()
  set(${result} ${names} PARENT_SCOPE)
endfunction()

declared_functions(imports host_ host.h)
list(JOIN imports "\n" imports)
file(CONFIGURE OUTPUT imports.txt CONTENT "${imports}")

# A module that exports what the C headers after its library and its allocator declare.
function(add_module name library allocator)
  declared_functions(exports lissom_ ${ARGN})
  # The package has no use for these.
  list(FILTER exports EXCLUDE REGEX "^lissom_(characters_(write_|set_.*_target|events|bounds|root_motion)|convention_|convert_|leader_pose_|solve_|default_.*_ik_|character_(link|attach|detach|set_skin_target))")
  list(REMOVE_ITEM exports lissom_context_destroy lissom_graph_share lissom_skin_matrices lissom_use_simd)
  list(APPEND exports malloc free emscripten_stack_get_current _emscripten_stack_restore __wasm_call_ctors)
  list(TRANSFORM exports PREPEND --export=)
  add_executable(${name} parts.cpp $<TARGET_OBJECTS:glue>)
  target_compile_options(${name} PRIVATE -flto)
  target_include_directories(${name} PRIVATE ${root}/src)
  target_compile_definitions(${name} PRIVATE LISSOM_AUTHORS=$<STREQUAL:${name},authoring>)
  target_link_libraries(${name} PRIVATE ${library} c++-noexcept c++abi-debug-noexcept ${allocator} c-debug compiler_rt)
  target_link_directories(${name} PRIVATE ${EMSCRIPTEN_SYSROOT}/lib/wasm32-emscripten)
  target_link_options(${name} PRIVATE ${exports} --allow-undefined-file=imports.txt --no-entry -O2
                      --compress-relocations --stack-first -zstack-size=2097152 --max-memory=2147483648)
  # Strength reduction gives each loop more variables, which are bytes to download.
  target_link_options(${name} PRIVATE -mllvm=-disable-lsr)
endfunction()

file(GLOB headers CONFIGURE_DEPENDS ${root}/include/lissom/c/*.h)
# The package offers nothing of these.
list(FILTER headers EXCLUDE REGEX "/(assets|model|node)\\.h$")
add_module(authoring authoring_library dlmalloc ${headers} runtime.h models.h editor.h)
target_link_options(authoring PRIVATE --strip-all)
list(FILTER headers EXCLUDE REGEX "authoring\\.h$")
add_module(runtime lissom::runtime emmalloc ${headers} runtime.h)
target_sources(runtime PRIVATE numbers.cpp)
target_link_options(runtime PRIVATE --wrap=snprintf)
# The split goes by the functions' names.
target_link_options(runtime PRIVATE --strip-debug --keep-section=name --no-demangle)
set_target_properties(runtime PROPERTIES OUTPUT_NAME linked LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/split.py)

find_program(LISSOM_WASM_OPT wasm-opt REQUIRED)
find_program(LISSOM_PYTHON python3 REQUIRED)
cmake_path(GET LISSOM_WASM_OPT PARENT_PATH binaryen)
add_custom_command(TARGET runtime POST_BUILD
                   COMMAND ${LISSOM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/split.py ${binaryen} linked.wasm)
