/* Texts that embed.cmake puts in the program. */
#pragma once

/* The files in web/. The modules are joined into one script. */
extern const char embedded_html[], embedded_style[], embedded_script[];

/* From the system that built the program. Both are empty if it had no Chart.js. */
extern const char embedded_chart_library[], embedded_chart_licence[];
