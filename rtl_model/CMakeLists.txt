pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(rtl_model STATIC ${sources})
target_link_libraries(rtl_model PUBLIC pipeline PkgConfig::GLIB ${CMAKE_DL_LIBS})

# The program finds the RTL and the bridge beside itself, so edits here need no new build.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/rtl_model SYMBOLIC)
