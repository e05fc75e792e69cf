file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(api OBJECT ${sources})
target_link_libraries(api PUBLIC sim)

# librastrum has its own copy of the pipeline, so that a host program sees none of those names.
function(add_api_library target pipeline)
  add_library(${target} SHARED $<TARGET_OBJECTS:${pipeline}>)
  foreach(property LIBRARY_OUTPUT_DIRECTORY INTERPROCEDURAL_OPTIMIZATION_RELEASE)
    get_target_property(value ${pipeline} ${property})
    set_target_properties(${target} PROPERTIES ${property} ${value})
  endforeach()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME rastrum SOVERSION 0 LINK_DEPENDS ${exports})
  target_link_options(${target} PRIVATE
    -Wno-psabi LINKER:--as-needed "LINKER:--version-script=${exports}")
  target_link_libraries(${target} PRIVATE api)
endfunction()

add_api_library(librastrum pipeline)
if(TARGET pipeline_avx2)
  add_api_library(librastrum_avx2 pipeline_avx2)
  add_dependencies(librastrum librastrum_avx2)
endif()

# The build folder is laid out like an installation.
if(RASTRUM_SANITIZE)
  set(runtime_flags -fsanitize=address,undefined)
endif()
set(prefix ${PROJECT_BINARY_DIR})
set(quote \")
configure_file(rastrum.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/rastrum.pc @ONLY)
set(prefix "\${pcfiledir}/../..")
set(quote "") # pkg-config has escaped the blanks in pcfiledir
configure_file(rastrum.pc.in relocatable.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/relocatable.pc DESTINATION lib/pkgconfig RENAME rastrum.pc)
foreach(file rastrum.h rastrum_pkg.sv)
  configure_file(${file} ${PROJECT_BINARY_DIR}/include/${file} COPYONLY)
endforeach()

add_executable(fragments EXCLUDE_FROM_ALL ../../rtl_model/examples/testbenches/fragments.c)
target_include_directories(fragments PRIVATE .)
target_link_libraries(fragments PRIVATE librastrum)
