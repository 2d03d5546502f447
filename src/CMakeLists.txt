if(NOT TARGET hwy::hwy)
  find_package(hwy REQUIRED)
endif()

lissom_sources(runtime_sources base math skeleton clip pose dynamics graph frame pack capi)
list(FILTER runtime_sources EXCLUDE REGEX "/capi/authoring/[^/]+$")
lissom_add_library(runtime ${runtime_sources})
if(MSVC)
  set(highway_library hwy::hwy)
  target_link_libraries(lissom_runtime PRIVATE hwy::hwy)
else()
  # Its headers are enough here, so what is installed does not depend on it.
  target_link_libraries(lissom_runtime PRIVATE $<BUILD_INTERFACE:hwy::hwy>)
  target_compile_options(lissom_runtime PRIVATE -fno-exceptions -fno-rtti)
endif()
# Lets GCC keep the solver's structs of vectors in registers, instead of copying them in small pieces.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(dynamics/kernel.cpp PROPERTIES COMPILE_OPTIONS
                                                             --param=sra-max-scalarization-size-Ospeed=4096)
endif()
if(LISSOM_SHARED)
  lissom_add_shared_library(runtime PARTS runtime LINK ${highway_library})
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # The kernels are vectorised by hand. In the code of a frame, GCC's own attempts only cause stalls.
  target_compile_options(lissom_runtime PRIVATE -fno-tree-vectorize)
endif()

if(LISSOM_AUTHORING)
  foreach(package IN ITEMS fmt nlohmann_json ZLIB meshoptimizer draco)
    find_package(${package} REQUIRED)
  endforeach()
  set(authoring_libraries fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ZLIB::ZLIB
                          meshoptimizer::meshoptimizer draco::draco)

  lissom_sources(authoring_sources authoring capi/authoring)
  lissom_add_library(authoring ${authoring_sources})
  # Libraries that are all headers: fast_float, UTF8-CPP, RapidJSON and Boost.
  foreach(header IN ITEMS fast_float/fast_float.h utf8/unchecked.h rapidjson/encodedstream.h boost/beast.hpp)
    cmake_path(GET header PARENT_PATH library)
    find_path(LISSOM_${library}_INCLUDE_DIR ${header} PATH_SUFFIXES utf8cpp REQUIRED)
    target_include_directories(lissom_authoring SYSTEM PRIVATE ${LISSOM_${library}_INCLUDE_DIR})
  endforeach()
  # For a check that needs it only to set the scene, and so wants it built quickly.
  target_compile_options(lissom_authoring PRIVATE ${LISSOM_AUTHORING_FLAGS})
  target_link_libraries(lissom_authoring PUBLIC lissom::runtime PRIVATE ${authoring_libraries})
  if(LISSOM_SHARED)
    # It holds the runtime too, since it uses parts of it that are not exported.
    lissom_add_shared_library(authoring PARTS runtime authoring LINK ${highway_library} ${authoring_libraries})
  endif()
endif()
