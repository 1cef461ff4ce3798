#include "mercer/pipeline/recipe.h"

#include "mercer/io/file.h"
#include "mercer/pipeline/stage.h"

namespace mercer {
namespace {

const NamedRecipe* find_named(std::string_view name) {
  const auto found = std::ranges::find(named_recipes(), name, &NamedRecipe::name);
  return found == named_recipes().end() ? nullptr : &*found;
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
         std::string_view("_-+.").find(c) != std::string_view::npos || (c & 0x80) != 0;
}

class Parser {
 public:
  Parser(std::string_view source, size_t depth, size_t& stages)
      : source_(std::make_shared<const std::string>(without_comments(source))),
        depth_(depth),
        stages_(stages) {
    advance();
  }

  Recipe whole() {
    Recipe recipe = chain(name("a stage"));
    if (!next_.text.empty()) unexpected("'|' between stages");
    return recipe;
  }

 private:
  Word advance() {
    const std::string& source = *source_;
    const size_t begin = std::min(
        source.size(), source.find_first_not_of(" \t\r\n", next_.position + next_.text.size()));
    size_t end = begin;
    while (end < source.size() && is_word_character(source[end])) ++end;
    if (end == begin)
      end = source[begin] == '[' ? std::min(source.size(), source.find(']', begin)) + 1 : begin + 1;
    return std::exchange(next_, {source.substr(begin, end - begin), begin, source_});
  }

  bool accept(std::string_view mark) {
    if (next_.text != mark) return false;
    advance();
    return true;
  }

  [[noreturn]] void unexpected(std::string_view expected) const {
    if (next_.text == "{") next_.refuse("{...} lists values for `mercer tune`; here, choose one");
    next_.refuse(text("expected ", expected, ", but ",
                      next_.text.empty() ? "the recipe ends" : "found " + excerpt(next_.text)));
  }

  Word name(std::string_view expected) {
    if (next_.text.empty() || !is_word_character(next_.text[0])) unexpected(expected);
    return advance();
  }

  Recipe chain(Word first) {
    if (++depth_ > deepest_recipe)
      first.refuse(text("recipes nest at most ", deepest_recipe, " deep"));
    Recipe recipe;
    add_stage(std::move(first), recipe);
    while (accept("|")) add_stage(name("a stage"), recipe);
    --depth_;
    return recipe;
  }

  void add_stage(Word word, Recipe& recipe) {
    if (++stages_ > most_recipe_stages)
      word.refuse(text("a recipe has at most ", most_recipe_stages, " stages"));
    if (const NamedRecipe* named = find_named(word.text);
        named != nullptr && find_stage(word.text) == nullptr) {
      std::ranges::move(Parser(named->text, depth_, stages_).whole(), std::back_inserter(recipe));
      return;
    }
    StageCall& call = recipe.emplace_back(StageCall{std::move(word)});
    if (!accept("(")) return;
    while (!accept(")")) {
      Word first = name("an option or a stage");
      if (accept("=")) {
        call.settings.emplace_back(std::move(first),
                                   next_.text.starts_with('[') ? advance() : name("a value"));
      } else {
        call.members.push_back(chain(std::move(first)));
      }
      if (!accept(",") && next_.text != ")") unexpected("',' or ')'");
    }
  }

  std::shared_ptr<const std::string> source_;
  Word next_;
  size_t depth_;
  size_t& stages_;
};

}  // namespace

void Word::refuse(const std::string& message) const {
  constexpr size_t reach = 60;
  const size_t line = position == 0 ? 0 : source->rfind('\n', position - 1) + 1;
  const size_t begin = std::max(line, position - std::min(position, reach));
  std::string shown =
      source->substr(begin, std::min(source->find('\n', position), position + reach) - begin);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, ' ');
  mercer::refuse("in the recipe, ", message, "\n  ", shown, "\n  ",
                 std::string(position - begin, ' '),
                 std::string(std::clamp<size_t>(text.size(), 1, reach), '^'));
}

std::string without_comments(std::string_view source) {
  require(source.size() <= longest_recipe, "a recipe has at most ", longest_recipe, " characters");
  std::string plain(source.substr(source.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  bool in_comment = false;
  for (char& c : plain) {
    in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
    if (in_comment) c = ' ';
  }
  return plain;
}

Recipe parse_recipe(std::string_view source) {
  size_t stages = 0;
  return Parser(source, 0, stages).whole();
}

std::string_view NamedRecipe::summary() const { return trim(text.substr(1, text.find('\n') - 1)); }

std::string recipe_text(const std::string& given) {
  if (const NamedRecipe* named = find_named(given)) return std::string(named->text);
  std::error_code ignored;
  const bool is_path = given.find_first_of("|(#") == std::string::npos &&
                       given.find_first_of("/.") != std::string::npos;
  if (!is_path &&
      (find_stage(given) != nullptr || !std::filesystem::is_regular_file(given, ignored)))
    return given;
  return std::string(InputFile(given).bytes());
}

}  // namespace mercer
