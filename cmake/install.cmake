# Headers, libraries, the program, and the files by which CMake and pkg-config find them.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lissom)

install(DIRECTORY include/lissom TYPE INCLUDE PATTERN .clang-format EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lissom RENAME copyright)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lissom)
if(TARGET lissom)
  install(TARGETS lissom)
  # The studio's page is there once `./dev view --build` has made it. The program looks for it beside its folder.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/lissom/studio DESTINATION share/lissom OPTIONAL)
endif()

# Each library is exported on its own, so that using one never needs the dependencies of another.
foreach(name IN ITEMS runtime authoring runtime_shared authoring_shared)
  if(TARGET lissom_${name})
    install(TARGETS lissom_${name} EXPORT lissom-${name}-targets)
    install(EXPORT lissom-${name}-targets NAMESPACE lissom:: DESTINATION ${package_folder})
    # The shared libraries cost only a link, and with them a build of just the program can be installed.
    if(TARGET lissom)
      add_dependencies(lissom lissom_${name})
    endif()
  endif()
endforeach()
# A project that asks for an earlier version still builds against this one.
write_basic_package_version_file(lissom-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/lissom-config.cmake ${PROJECT_BINARY_DIR}/lissom-config-version.cmake
        DESTINATION ${package_folder})

# NAME.pc, whose paths are relative to itself so that the whole prefix can be moved.
function(lissom_install_pkg_config name libraries dependencies)
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${folder} OUTPUT_VARIABLE to_headers)
  list(APPEND dependencies ${lissom_cxx_libraries})
  if(NOT LISSOM_SHARED)
    list(APPEND libraries ${dependencies})
    set(dependencies "")
  endif()
  foreach(flags IN ITEMS libraries dependencies)
    list(TRANSFORM ${flags} PREPEND -l)
    list(JOIN ${flags} " " ${flags})
  endforeach()
  configure_file(cmake/lissom.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

lissom_install_pkg_config(lissom-runtime lissom_runtime "")
if(LISSOM_AUTHORING)
  lissom_install_pkg_config(lissom "lissom_authoring;lissom_runtime" "fmt;z;meshoptimizer;draco")
else()
  lissom_install_pkg_config(lissom lissom_runtime "")
endif()
