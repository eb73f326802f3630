# Compiles Chart.js and the page's own files into the program, so a report needs no network.

find_file(CHART_JS chart.min.js PATHS /usr/share /usr/local/share PATH_SUFFIXES javascript/chart.js
          DOC "Chart.js 3, as one script (Debian's libjs-chart.js)")
set(chart_js ${CHART_JS})
if(NOT CHART_JS)
  message(NOTICE "No Chart.js, so reports will have tables and no charts. To get them, name\n"
                 "chart.min.js of Chart.js 3 with -DCHART_JS=FILE.")
  set(chart_js ${CMAKE_CURRENT_BINARY_DIR}/no_chart.js)
  if(NOT EXISTS ${chart_js})
    file(TOUCH ${chart_js})
  endif()
elseif(NOT EXISTS ${CHART_JS})
  message(FATAL_ERROR "CHART_JS names ${CHART_JS}, which is not there")
endif()
gpubench_embed(gpubench_reporting chart_js ${chart_js})

foreach(asset report.css format.js overlays.js charts.js figures.js tables.js)
  string(MAKE_C_IDENTIFIER ${asset} name)
  gpubench_embed(gpubench_reporting ${name} ${CMAKE_CURRENT_LIST_DIR}/assets/${asset})
endforeach()
