# find_package(pack) gives the library as pack::pack, and the command as pack::command.
get_filename_component(_pack_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET pack::pack)
  add_library(pack::pack SHARED IMPORTED)
  set_target_properties(pack::pack PROPERTIES
    IMPORTED_LOCATION "${_pack_prefix}/lib/@SONAME@"
    IMPORTED_SONAME "@SONAME@"
    INTERFACE_INCLUDE_DIRECTORIES "${_pack_prefix}/include")

  add_executable(pack::command IMPORTED)
  set_target_properties(pack::command PROPERTIES
    IMPORTED_LOCATION "${_pack_prefix}/bin/@PROGRAM_NAME@")
endif()

unset(_pack_prefix)
