find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpubench_scaling STATIC ${sources})
target_link_libraries(gpubench_scaling PRIVATE ${GPUBENCH_FMT})
gpubench_compile_together(gpubench_scaling)
# Fused multiply-adds would make a recalculation's last digits depend on the machine.
target_compile_options(gpubench_scaling PRIVATE -ffp-contract=off)
