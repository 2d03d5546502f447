# `cpack` makes a tarball, and on Debian and its kin a .deb, of all that is installed.
set(CPACK_GENERATOR TGZ)
find_program(LISSOM_SHLIBDEPS dpkg-shlibdeps)
if(LISSOM_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME lissom-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The lissom authors")
set(CPACK_PACKAGE_DESCRIPTION "Libraries and headers for C and C++, and the lissom command.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the static library links to. The command-line package `draco` has files that its CMake package names.
if(LISSOM_AUTHORING)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libfmt-dev, zlib1g-dev, libmeshoptimizer-dev, libdraco-dev, draco")
endif()

include(CPack)
