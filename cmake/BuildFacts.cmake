# Run as a script on every build, so that the commit is never stale. Writes OUTPUT if it changed.

execute_process(COMMAND git --git-dir=${SOURCE_DIR}/.git --work-tree=${SOURCE_DIR}
                        describe --always --dirty --abbrev=12 --exclude=*
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "app/record/build_facts.hpp"
namespace gpubench::app::build_facts {
const char* const version = "@VERSION@";
const char* const commit = "@commit@";
const char* const compiler = "@COMPILER@";
const char* const flags = R"flags(@FLAGS@)flags";
const char* const build_type = "@BUILD_TYPE@";
}
]])
