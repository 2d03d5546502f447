find_package(hwy REQUIRED)

lissom_sources(runtime_sources base math skeleton clip pose dynamics graph frame pack)
lissom_add_library(runtime ${runtime_sources})
target_include_directories(lissom_runtime PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(lissom_runtime PRIVATE hwy::hwy)
if(NOT MSVC)
  target_compile_options(lissom_runtime PRIVATE -fno-exceptions -fno-rtti)
endif()
# GCC copies structs of wide vectors 16 bytes at a time, and the loads that follow then stall.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12
   AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(dynamics/kernel.cpp PROPERTIES COMPILE_OPTIONS "-mmove-max=512;-mstore-max=512")
endif()

if(LISSOM_AUTHORING)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(ZLIB REQUIRED)
  find_package(meshoptimizer REQUIRED)
  find_package(draco REQUIRED)

  lissom_sources(authoring_sources authoring)
  lissom_add_library(authoring ${authoring_sources})
  target_link_libraries(lissom_authoring PUBLIC lissom::runtime)
  target_link_libraries(lissom_authoring PRIVATE fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB
                                                 meshoptimizer::meshoptimizer draco::draco)
endif()
