# cmake -DPROGRAM=<file> -DOUT=<folder> -P pack.cmake
#
# Gives each target that the program holds a name, a seed corpus and options in
# OUT, as OSS-Fuzz wants them.
cmake_minimum_required(VERSION 4.4)

set(seeds ${PROGRAM}.seeds)
file(REMOVE_RECURSE ${seeds})
execute_process(COMMAND ${PROGRAM} --write-seeds=${seeds} COMMAND_ERROR_IS_FATAL ANY)
file(GLOB names RELATIVE ${seeds} ${seeds}/*)
foreach(name IN LISTS names)
  if(NOT PROGRAM PATH_EQUAL ${OUT}/${name})
    file(CREATE_LINK ${PROGRAM} ${OUT}/${name} COPY_ON_ERROR)
  endif()
  file(GLOB inputs RELATIVE ${seeds}/${name} ${seeds}/${name}/*)
  execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${OUT}/${name}_seed_corpus.zip --format=zip ${inputs}
    WORKING_DIRECTORY ${seeds}/${name} COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE ${OUT}/${name}.options "[libfuzzer]\nmax_len = 16384\ndetect_leaks = 0\n")
endforeach()
file(REMOVE_RECURSE ${seeds})
