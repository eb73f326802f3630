# Compiles Chart.js and the page's own files into the program, so a report needs no network.

find_file(CHART_JS chart.min.js PATHS /usr/share /usr/local/share PATH_SUFFIXES javascript/chart.js
          DOC "Chart.js 3, as one script (Debian's libjs-chart.js)" REQUIRED)
gpubench_embed(gpubench_reporting chart_js ${CHART_JS})

foreach(asset report.css format.js overlays.js charts.js figures.js tables.js)
  string(MAKE_C_IDENTIFIER ${asset} name)
  gpubench_embed(gpubench_reporting ${name} ${CMAKE_CURRENT_LIST_DIR}/assets/${asset})
endforeach()
