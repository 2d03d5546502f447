find_package(ZLIB REQUIRED)
target_link_libraries(mocap_tests PRIVATE ZLIB::ZLIB)
