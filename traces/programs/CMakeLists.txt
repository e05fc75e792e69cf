# The OpenGL programs that the sample traces were recorded from. Mesa has no sanitizer's runtime.
pkg_check_modules(SAMPLE_LIBRARIES IMPORTED_TARGET egl opengl cglm)
add_custom_target(sample_programs)
if(NOT SAMPLE_LIBRARIES_FOUND)
  return()
endif()
foreach(name mirror shadow_map sparks)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.c stage.c)
  set_target_properties(${name} PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra" LINK_OPTIONS ""
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
  target_link_libraries(${name} PRIVATE PkgConfig::SAMPLE_LIBRARIES m)
  add_dependencies(sample_programs ${name})
endforeach()
