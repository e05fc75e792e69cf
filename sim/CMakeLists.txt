pkg_check_modules(SIM_LIBRARIES REQUIRED IMPORTED_TARGET
  glib-2.0 jansson yaml-0.1 assimp libpng zlib stb cglm)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/cli/main.c)

add_library(sim STATIC ${sources})
target_compile_definitions(sim PUBLIC _GNU_SOURCE RASTRUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(sim PUBLIC rtl_model pipeline PkgConfig::SIM_LIBRARIES m)

add_executable(rastrum cli/main.c)
target_link_libraries(rastrum PRIVATE sim)
