pkg_check_modules(SIM_LIBRARIES REQUIRED IMPORTED_TARGET
  glib-2.0 jansson yaml-0.1 assimp libpng zlib libzstd stb cglm)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/cli/main.c)
list(FILTER sources EXCLUDE REGEX "/capture/preload/preload.c$|/sim/(api|install)/[^/]*$")

add_library(sim STATIC ${sources})
target_compile_definitions(sim PUBLIC _GNU_SOURCE RASTRUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(sim PUBLIC rtl_model pipeline PkgConfig::SIM_LIBRARIES m)

add_subdirectory(page)
target_link_libraries(sim PRIVATE page_texts)

add_subdirectory(api)

add_executable(rastrum cli/main.c)
target_link_libraries(rastrum PRIVATE sim)

# The program finds these beside itself.
foreach(name coefficients.yaml presets)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/share/${name} ${PROJECT_BINARY_DIR}/share/${name}
    SYMBOLIC)
endforeach()

# What `capture` loads into other people's programs, which have no sanitizer's runtime.
add_library(rastrum_preload MODULE capture/preload/preload.c)
set_target_properties(rastrum_preload PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib COMPILE_OPTIONS -Wall LINK_OPTIONS "")
target_compile_definitions(rastrum_preload PRIVATE _GNU_SOURCE)
target_link_libraries(rastrum_preload PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(rastrum rastrum_preload)
