find_file(RASTRUM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js
  DOC "Chart.js 3, which goes into every report")
find_file(RASTRUM_CHART_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH
  DOC "Its licence, which goes with it")
file(GLOB inputs CONFIGURE_DEPENDS web/*)
if(RASTRUM_CHART_JS AND RASTRUM_CHART_LICENCE)
  list(APPEND inputs ${RASTRUM_CHART_JS} ${RASTRUM_CHART_LICENCE})
else()
  message(WARNING "Chart.js (libjs-chart.js) not found: 'rastrum report' will not work")
endif()

# Each module comes after those that it imports.
set(modules dom format colors charts table units diagram verdict timeline heat run
  space curves pairs pareto gains sweep comparison main)
add_custom_command(OUTPUT embedded.c DEPENDS embed.cmake ${inputs} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.c -DWEB=${CMAKE_CURRENT_SOURCE_DIR}/web
    "-DMODULES=${modules}" -DCHART_JS=${RASTRUM_CHART_JS} -DCHART_LICENCE=${RASTRUM_CHART_LICENCE}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
add_library(page_texts STATIC embedded.c)
