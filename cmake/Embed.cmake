# gpubench_embed(<target> <name> <file>) compiles a file's bytes into the target. Declare it as
#   namespace gpubench::embedded { std::string_view <name>(); }
function(gpubench_embed target name file)
  cmake_path(ABSOLUTE_PATH file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>
#pragma GCC diagnostic ignored "-Woverlength-strings"
namespace gpubench::embedded {
std::string_view @name@() {
  static const char bytes[] = "@bytes@";
  return {bytes, sizeof bytes - 1};
}
}
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
