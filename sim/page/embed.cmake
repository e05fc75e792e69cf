# Writes OUTPUT, the C file that embedded.h declares, from WEB, MODULES, CHART_JS and CHART_LICENCE.

function(embed name text)
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(APPEND ${OUTPUT} "const char embedded_${name}[] = \"${bytes}\";\n")
endfunction()

file(WRITE ${OUTPUT} "#include \"sim/page/embedded.h\"\n")
file(READ ${WEB}/page.html html)
embed(html "${html}")
file(READ ${WEB}/page.css style)
embed(style "${style}")

# A page that loads nothing cannot import, so the modules share one scope.
set(script "'use strict';\n")
foreach(module ${MODULES})
  file(READ ${WEB}/${module}.js text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND script "${text}")
endforeach()
embed(script "${script}")

if(CHART_JS AND CHART_LICENCE)
  file(READ ${CHART_JS} library)
  file(READ ${CHART_LICENCE} licence)
endif()
embed(chart_library "${library}")
embed(chart_licence "${licence}")
