# The parsers' harnesses as one program for a fuzzer. scripts/fuzz builds it.
file(GLOB harnesses CONFIGURE_DEPENDS tests/parsers/*.c)
list(FILTER harnesses EXCLUDE REGEX "_test\\.c$")
add_executable(parsers EXCLUDE_FROM_ALL ${harnesses})
target_include_directories(parsers PRIVATE tests)
target_link_libraries(parsers PRIVATE canreach_core)
target_link_options(parsers PRIVATE -fsanitize=fuzzer)
