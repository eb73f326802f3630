#pragma once

// Defined in a file that the build generates.
namespace gpubench::app::build_facts {

extern const char* const version;
extern const char* const commit;
extern const char* const compiler;
extern const char* const flags;
extern const char* const build_type;

}  // namespace gpubench::app::build_facts
