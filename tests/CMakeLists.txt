pkg_check_modules(CRITERION IMPORTED_TARGET criterion)
if(NOT CRITERION_FOUND)
  message(STATUS "Criterion not found: the tests are left out")
  return()
endif()

# Left to itself, Criterion passes a program that leaks, meets undefined behaviour or runs no test.
function(add_criterion_test name program)
  add_test(NAME ${name} COMMAND ${program})
  set(environment ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=halt_on_error=1 ${ARGN})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 600 FAIL_REGULAR_EXPRESSION "Tested: 0 " ENVIRONMENT "${environment}")
endfunction()

# One program for each folder of C files, built by the `tests` target.
add_custom_target(tests)
add_dependencies(tests rastrum fuzzers sample_programs)
file(GLOB support CONFIGURE_DEPENDS support/*.c)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders support fuzz)
foreach(folder ${folders})
  file(GLOB sources ${folder}/*.c)
  add_executable(test_${folder} EXCLUDE_FROM_ALL ${sources} ${support})
  target_link_libraries(test_${folder} PRIVATE sim PkgConfig::CRITERION)
  # It also passes a test that calls exit(0), so such a call must not link.
  target_link_options(test_${folder} PRIVATE -Wl,--wrap=exit)
  target_compile_definitions(test_${folder} PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" RASTRUM_PROGRAM="$<TARGET_FILE:rastrum>")
  add_dependencies(tests test_${folder})
  add_criterion_test(${folder} test_${folder})
  if(TARGET pipeline_avx2 AND folder MATCHES "^(kernel|shader|pixel|gpu)$")
    add_criterion_test(${folder}_baseline test_${folder} GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2)
  endif()
endforeach()
add_dependencies(test_cli rastrum)
add_dependencies(test_cosim rastrum)
target_sources(test_cosim PRIVATE cli/harness.c cli/dump.c)
