add_executable(ask-questions questions.c)
target_link_libraries(ask-questions PRIVATE canreach_core)
