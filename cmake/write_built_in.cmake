# Run by built_in.cmake at build time.
set(hashes ${COMPILER})
foreach(source IN LISTS SOURCES)
  file(MD5 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(MD5 fingerprint ${hashes})

foreach(recipe IN LISTS RECIPES)
  get_filename_component(name ${recipe} NAME_WE)
  list(APPEND names ${name})
  file(READ ${recipe} text_of_${name})
endforeach()
list(SORT names)
foreach(name IN LISTS names)
  string(APPEND entries "{\"${name}\", R\"recipe(${text_of_${name}})recipe\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"mercer/pipeline/recipe.h\"
#include \"mercer/pipeline/version.h\"
namespace mercer {
std::string_view version() { return \"${VERSION}\"; }
std::string_view source_fingerprint() { return \"${fingerprint}\"; }
const std::vector<NamedRecipe>& named_recipes() {
  static const std::vector<NamedRecipe> all{${entries}};
  return all;
}
}
")
