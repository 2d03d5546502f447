# Away from x86 the runtime has one instruction set, chosen when compiling, so Highway's headers are enough.
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy INTERFACE IMPORTED GLOBAL)
  target_link_libraries(hwy::hwy INTERFACE host_headers)
endif()
set(hwy_FOUND TRUE)
