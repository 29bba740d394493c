# Writes the two halves of the way from libnetcdf to its functions, which are in libhdf5 with the engine: a table of
# those in OBJECTS, and a symbol for each that the loader resolves to its entry. If libhdf5 exported their names, they
# would also displace those of a stock libnetcdf that a program keeps.
execute_process(COMMAND ${NM} --extern-only --defined-only ${OBJECTS} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T nc[a-z0-9_]+" functions "${symbols}")
list(TRANSFORM functions REPLACE " T " "")

set(table "using Function = void();\nextern \"C\" {\nextern Function* const pentad_netcdf_functions[];\n")
set(front "${table}")
set(index 0)
foreach(name IN LISTS functions)
  string(APPEND table "Function ${name};\n")
  string(APPEND front "static Function* find_${name}() { return pentad_netcdf_functions[${index}]; }\n"
    "Function ${name} __attribute__((ifunc(\"find_${name}\")));\n")
  math(EXPR index "${index} + 1")
endforeach()
list(JOIN functions ", " entries)
file(WRITE table.cpp "${table}Function* const pentad_netcdf_functions[] = {${entries}};\n}\n")
file(WRITE front.cpp "${front}}\n")
