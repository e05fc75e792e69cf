add_executable(manual manual.c)
target_compile_definitions(manual PRIVATE DESCRIPTION="${PROJECT_DESCRIPTION}")
target_link_libraries(manual PRIVATE sim)
add_custom_command(OUTPUT rastrum.1.gz VERBATIM DEPENDS manual
  COMMAND manual > rastrum.1
  COMMAND gzip -9nf rastrum.1)
add_custom_target(installed_files ALL DEPENDS rastrum.1.gz rastrum librastrum)

# lib/rastrum is laid out like the build folder, so the program finds its files the same way in
# both. Relative links put things where other tools look, and let the whole be moved.
set(private lib/rastrum)
set(data share/rastrum)
set(doc share/doc/rastrum)

function(install_link link target)
  cmake_path(GET link PARENT_PATH folder)
  cmake_path(RELATIVE_PATH target BASE_DIRECTORY ${folder})
  set(made ${CMAKE_CURRENT_BINARY_DIR}/links)
  file(MAKE_DIRECTORY ${made}/${folder})
  file(CREATE_LINK ${target} ${made}/${link} SYMBOLIC)
  install(FILES ${made}/${link} DESTINATION ${folder})
endfunction()

function(install_libraries folder pipeline api)
  install(TARGETS ${pipeline} ${api} LIBRARY DESTINATION ${private}/${folder} NAMELINK_SKIP)
  get_target_property(version ${api} SOVERSION)
  install_link(${folder}/librastrum.so.${version} ${private}/${folder}/librastrum.so.${version})
  install_link(${folder}/librastrum.so ${folder}/librastrum.so.${version})
endfunction()

install(TARGETS rastrum DESTINATION ${private})
install_link(bin/rastrum ${private}/rastrum)
install(TARGETS rastrum_preload DESTINATION ${private}/lib)
install_libraries(lib pipeline librastrum)
if(TARGET pipeline_avx2)
  install_libraries(lib/glibc-hwcaps/x86-64-v3 pipeline_avx2 librastrum_avx2)
endif()
install(FILES ../api/rastrum.h ../api/rastrum_pkg.sv DESTINATION include)

install_link(${private}/share ${data})
install(DIRECTORY ../share/ DESTINATION ${data})
install(DIRECTORY ../../rtl_model/bridge ../../rtl_model/examples ../../rtl_model/formal
  ../../rtl_model/rtl DESTINATION ${data}/rtl_model)
install(DIRECTORY ../../traces DESTINATION ${data} PATTERN CMakeLists.txt EXCLUDE)

# The pages and the studies name files as they lie in a clone.
install(FILES ../../README.md ../../CHANGELOG.md ../../LICENSE DESTINATION ${doc})
install(DIRECTORY ../../docs DESTINATION ${doc})
install_link(${doc}/rtl_model ${data}/rtl_model)
install_link(${doc}/traces ${data}/traces)
install_link(${doc}/sim/api/rastrum.h include/rastrum.h)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rastrum.1.gz DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME rastrum)

file(READ ../../LICENSE copyright)
if(RASTRUM_CHART_LICENCE)
  file(READ ${RASTRUM_CHART_LICENCE} chart_licence)
  string(APPEND copyright "\nThe program holds a copy of Chart.js, on these terms:\n\n${chart_licence}")
endif()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/copyright "${copyright}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION ${doc})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Rastrum authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
Given a model, a scene or an OpenGL program, Rastrum gives the picture, the
cycles that it took, and the unit that limited them. It comes with its
rasterizer in SystemVerilog, and with a library for testbenches.
.
Checking RTL needs Verilator, g++ and make. Capturing a program needs Mesa.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "verilator, g++, make, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gtkwave, slurm-client, xvfb, pkgconf, bash-completion")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
