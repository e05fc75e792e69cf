pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(rtl_model STATIC ${sources})
target_link_libraries(rtl_model PUBLIC pipeline PkgConfig::GLIB)
