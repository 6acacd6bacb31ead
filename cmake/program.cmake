# The drivers of explore, fuzz, snapshot and replay, and the runtime that programs under test load.
pkg_check_modules(PROGRAM_DEPS REQUIRED IMPORTED_TARGET libdw libelf libzstd)
target_link_libraries(canreach_settings INTERFACE PkgConfig::PROGRAM_DEPS)
target_include_directories(canreach_settings INTERFACE runtime)

# The program finds the runtime relative to itself: in the build tree, or where it is installed.
set(CANREACH_RUNTIME_DIR ${PROJECT_BINARY_DIR}/lib/canreach)
set(CANREACH_RUNTIME_DESTINATION ${CMAKE_INSTALL_LIBDIR}/canreach)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(src/program/runtime.c PROPERTIES
                            COMPILE_DEFINITIONS LIBRARIES_FROM_PROGRAM="${from_program}")

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

enable_language(ASM)
find_file(SYSCALL_NUMBERS asm/unistd_64.h REQUIRED)
file(STRINGS ${SYSCALL_NUMBERS} syscalls REGEX "^#define __NR_")
list(TRANSFORM syscalls REPLACE "^#define __NR_([a-z0-9_]+) ([0-9]+)$" "[\\2] = \"\\1\",\n")
list(JOIN syscalls "" syscalls)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/runtime/syscall_names.inc CONTENT "${syscalls}")

# It is never built with sanitizers, and binds everything at once: lazy binding would be a change
# of state. Its constructor runs before all others. Witnesses and snapshots hold a copy of it, so it
# has no debugging information.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.c runtime/*.S)
list(FILTER runtime_sources EXCLUDE REGEX "/runtime/fuzz/linked/")
add_library(canreach-rt-code OBJECT ${runtime_sources})
target_include_directories(canreach-rt-code PRIVATE runtime src ${PROJECT_BINARY_DIR}/runtime)
target_compile_options(canreach-rt-code PRIVATE -O2 -g0 -mcx16 -fno-stack-protector -fcf-protection=none
                       -U_FORTIFY_SOURCE -fno-plt $<$<COMPILE_LANGUAGE:C>:-fexceptions>)
target_link_options(canreach-rt-code INTERFACE -Wl,-z,now,-z,initfirst,-z,defs,-z,nodelete
                    -Wl,-Bsymbolic-functions -shared-libgcc)
add_library(canreach-rt SHARED)
target_link_libraries(canreach-rt PRIVATE canreach-rt-code)
set_target_properties(canreach-rt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CANREACH_RUNTIME_DIR})
# Stand-ins for the C library's functions must not be turned into calls to one another.
file(GLOB stand_ins runtime/guest/*.c)
set_source_files_properties(${stand_ins} PROPERTIES COMPILE_OPTIONS
                            "-fno-builtin;-D__NO_INLINE__;-Wno-nonnull-compare;-Wno-uninitialized")
add_dependencies(canreach canreach-rt)

# What a later release's runtime might be like, for the test of upgrading.
if(CANREACH_TESTS)
  add_library(canreach-rt-later SHARED tests/program/data/later_runtime.c)
  target_include_directories(canreach-rt-later PRIVATE runtime include)
  target_link_libraries(canreach-rt-later PRIVATE canreach-rt-code -Wl,--wrap=guest_writes)
  set_target_properties(canreach-rt-later PROPERTIES OUTPUT_NAME canreach-rt
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/later)
endif()

configure_file(include/canreach/explore.h ${CANREACH_RUNTIME_DIR}/include/canreach/explore.h
               COPYONLY)
# Given on the command line, the options in hooks.specs would make gcc link its own runtimes too.
foreach(file as hooks.specs)
  configure_file(runtime/compiler/${file} ${CANREACH_RUNTIME_DIR}/${file} COPYONLY)
endforeach()
install(DIRECTORY runtime/compiler/ DESTINATION ${CANREACH_RUNTIME_DESTINATION}
        USE_SOURCE_PERMISSIONS)
install(TARGETS canreach-rt LIBRARY DESTINATION ${CANREACH_RUNTIME_DESTINATION})
install(FILES include/canreach/explore.h DESTINATION
        ${CANREACH_RUNTIME_DESTINATION}/include/canreach)
