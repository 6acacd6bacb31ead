# Debian ships CaDiCaL only as a static library.
find_library(CADICAL libcadical.a REQUIRED)
target_link_libraries(canreach_settings INTERFACE ${CADICAL} stdc++)
