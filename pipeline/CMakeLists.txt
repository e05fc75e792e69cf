file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

# With libFuzzer's instrumentation, optimizing at link time takes minutes.
set(optimize_whole ON)
if(RASTRUM_FUZZ)
  set(optimize_whole OFF)
endif()

function(add_pipeline_library target folder)
  add_library(${target} SHARED ${sources})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME rastrum_pipeline
    INTERPROCEDURAL_OPTIMIZATION_RELEASE ${optimize_whole}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  target_compile_options(${target} PRIVATE ${ARGN})
  target_link_options(${target} PRIVATE -Wno-psabi -Wl,-Bsymbolic-functions)
  target_link_libraries(${target} PRIVATE m)
endfunction()

add_pipeline_library(pipeline lib)

# The same source again for AVX2. The dynamic loader picks it where the host can run it.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT RASTRUM_FUZZ)
  add_pipeline_library(pipeline_avx2 lib/glibc-hwcaps/x86-64-v3 -march=x86-64-v3)
  # GCC otherwise copies tokens 16 bytes at a time, and vectorizes short loops at a loss.
  target_compile_options(pipeline_avx2 PRIVATE
    "$<$<C_COMPILER_ID:GNU>:-mmove-max=256;-mstore-max=256;-fno-tree-vectorize>")
  # Else clang-tidy would read every file twice.
  set_target_properties(pipeline_avx2 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(pipeline pipeline_avx2)
endif()
