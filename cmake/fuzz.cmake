# The parts of the fuzzer that `canreach cc` links into a program. The rest is in the runtime.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()
enable_language(ASM)
set(fuzz_dir ${PROJECT_SOURCE_DIR}/runtime/fuzz)
set(fuzz_output ${PROJECT_BINARY_DIR}/lib/canreach)

# The tracer leaves the traced code's vector registers in place, so it must not use them, nor call
# the C library.
file(GLOB tracer_sources CONFIGURE_DEPENDS ${fuzz_dir}/trace/*.c)
set_source_files_properties(${tracer_sources} PROPERTIES COMPILE_OPTIONS
                            "-mgeneral-regs-only;-ffreestanding")

# With no debugging information, these stay out of stack traces and line coverage.
add_library(canreach-harness STATIC ${fuzz_dir}/linked/harness.c)
target_compile_options(canreach-harness PRIVATE -g0 -fno-builtin -U_FORTIFY_SOURCE)
set_target_properties(canreach-harness PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${fuzz_output})

file(GLOB engine_sources CONFIGURE_DEPENDS ${fuzz_dir}/feedback/*.c ${fuzz_dir}/search/*.c
     ${fuzz_dir}/trace/*.c ${fuzz_dir}/trace/*.S)
add_library(canreach-forking OBJECT ${engine_sources} runtime/host.c ${fuzz_dir}/linked/child.c
            ${fuzz_dir}/linked/fork_server.c)
target_include_directories(canreach-forking PRIVATE runtime src)
target_compile_options(canreach-forking PRIVATE -g0 -fno-stack-protector -fcf-protection=none)

# Not in the archive, whose symbols a link with --exclude-libs would hide from the sanitizer.
add_library(canreach-undefined OBJECT ${fuzz_dir}/linked/undefined.c)
target_compile_options(canreach-undefined PRIVATE -g0)

# Each becomes one object whose own names are local, so that none clashes with one of the program's.
foreach(part forking undefined)
  set(object ${fuzz_output}/canreach-${part}.o)
  add_custom_command(OUTPUT ${object} DEPENDS canreach-${part} $<TARGET_OBJECTS:canreach-${part}>
    COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:canreach-${part}> -o ${object}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${object}
    COMMAND_EXPAND_LISTS)
  add_custom_target(canreach-${part}-object DEPENDS ${object})
  add_dependencies(canreach canreach-${part}-object)
  install(FILES ${object} DESTINATION ${CMAKE_INSTALL_LIBDIR}/canreach)
endforeach()
add_dependencies(canreach canreach-harness)
install(TARGETS canreach-harness ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/canreach)

if(CANREACH_TESTS)
  add_library(fuzz_engine STATIC $<TARGET_OBJECTS:canreach-forking>)
  set_target_properties(fuzz_engine PROPERTIES LINKER_LANGUAGE C)
  function(link_fuzz_tests)
    foreach(test decode tracer search)
      target_link_libraries(program_fuzz_${test}_test PRIVATE fuzz_engine)
    endforeach()
  endfunction()
  cmake_language(DEFER CALL link_fuzz_tests)
endif()
