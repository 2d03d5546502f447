if(TARGET lissom)
  add_dependencies(cli_tests lissom)
  target_compile_definitions(cli_tests PRIVATE LISSOM_PROGRAM_PATH="$<TARGET_FILE:lissom>")
endif()
