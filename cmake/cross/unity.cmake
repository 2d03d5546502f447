# Compiling each folder as one file is much quicker. Highway's kernels include themselves, and so stay apart,
# in the list `lissom_kernels`.
set_target_properties(lissom_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_options(lissom_runtime PRIVATE -Wno-shadow)
get_target_property(sources lissom_runtime SOURCES)
foreach(source IN LISTS sources)
  file(STRINGS ${source} kernel REGEX "hwy/")
  if(kernel)
    list(APPEND lissom_kernels ${source})
  elseif(source MATCHES "([a-z_]+)/[^/]+$")
    set_source_files_properties(${source} TARGET_DIRECTORY lissom_runtime PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endif()
endforeach()
