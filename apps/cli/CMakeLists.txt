find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

lissom_sources(sources .)
add_executable(lissom ${sources})
lissom_configure(lissom)
target_compile_definitions(lissom PRIVATE LISSOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(lissom PRIVATE lissom::authoring fmt::fmt CLI11::CLI11 TBB::tbb)
# CLI11 runs once, on a few words, and compiles several times faster unoptimised.
set_source_files_properties(parse.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
