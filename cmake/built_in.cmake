# Builds the named recipes, the version and a hash of the source into the library. The cache's keys
# include that hash, so a changed program never reads an older one's results.
file(GLOB recipe_files CONFIGURE_DEPENDS experiments/recipes/*.recipe)
file(GLOB_RECURSE hashed_files CONFIGURE_DEPENDS include/*.h src/*.h src/*.cpp extensions/*.cpp)
set(built_in ${PROJECT_BINARY_DIR}/built_in.cpp)
add_custom_command(
  OUTPUT ${built_in}
  COMMAND ${CMAKE_COMMAND} "-DRECIPES=${recipe_files}" "-DSOURCES=${hashed_files}" -DOUTPUT=${built_in}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID}${CMAKE_CXX_COMPILER_VERSION}${CMAKE_BUILD_TYPE}"
          -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_LIST_DIR}/write_built_in.cmake
  DEPENDS ${recipe_files} ${hashed_files} ${CMAKE_CURRENT_LIST_DIR}/write_built_in.cmake
  COMMENT "Building in the named recipes"
  VERBATIM)
target_sources(mercer PRIVATE ${built_in})
