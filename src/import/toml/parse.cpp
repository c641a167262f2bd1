#include "import/toml/parse.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "import/toml/library.h"

namespace tintype::native {
namespace {

constexpr int max_nesting = 64;

Error too_deep(std::string where) {
    return Error({std::move(where), fmt::format("tables and arrays nest more than {} deep", max_nesting), ""});
}

/// The length of the string or comment that `text` starts with, or else 1.
size_t token_length(std::string_view text) {
    const char mark = text.front();
    if (mark == '#') return std::min(text.find('\n'), text.size());
    if (mark != '"' && mark != '\'') return 1;
    const std::string_view quotes = text.substr(0, text.starts_with(std::string(3, mark)) ? 3 : 1);
    size_t at = quotes.size();
    while (at < text.size() && !text.substr(at).starts_with(quotes)) at += mark == '"' && text[at] == '\\' ? 2 : 1;
    return std::min(quotes.size() == 3 ? text.find_first_not_of(mark, at) : at + 1, text.size());
}

/// toml++ recurses without limit on a key such as a.a.a.a, and each bracket can hold another.
void check_nesting(std::string_view text, const std::string& file) {
    int dots = 0, brackets = 0;
    for (size_t at = 0; at < text.size(); at += token_length(text.substr(at))) {
        const char letter = text[at];
        if (letter == '.') ++dots;
        if (letter == '=' || letter == ',' || letter == '\n') dots = 0;
        if (letter == '[' || letter == '{') ++brackets;
        if (letter == ']' || letter == '}') --brackets;
        if (dots <= max_nesting && brackets <= max_nesting) continue;
        throw too_deep(fmt::format("{}:{}", file, 1 + std::ranges::count(text.substr(0, at), '\n')));
    }
}

Value convert(const toml::node& node, std::string_view key, const std::string& file, int depth) {
    Value value{.key = std::string(key), .where = fmt::format("{}:{}", file, node.source().begin.line)};
    if (depth > max_nesting) throw too_deep(value.where);
    if (const toml::table* table = node.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [name, child] : *table) entries.emplace_back(&name, &child);
        std::ranges::sort(entries, [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
        for (const auto& [name, child] : entries) value.children.push_back(convert(*child, *name, file, depth + 1));
    } else if (const toml::array* array = node.as_array()) {
        value.kind = Value::Kind::array;
        const std::string_view short_key = key.substr(0, 64);  // every item has a copy, for messages
        value.children.reserve(array->size());
        for (const toml::node& item : *array) value.children.push_back(convert(item, short_key, file, depth + 1));
    } else if (node.is_string()) {
        value.kind = Value::Kind::text;
        value.string = node.as_string()->get();
    } else if (node.is_boolean()) {
        value.kind = Value::Kind::boolean;
        value.scalar = node.as_boolean()->get() ? 1 : 0;
    } else if (node.is_number()) {
        value.kind = Value::Kind::number;
        value.scalar = node.is_integer() ? node.as_integer()->get() : node.as_floating_point()->get();
    } else {
        throw value.error(fmt::format("{} is a date or a time", key), "put text in quotes");
    }
    return value;
}

std::string_view line_of(std::string_view text, size_t number) {
    for (; number > 1; --number) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return text.substr(0, text.find('\n'));
}

/// Recognises the slips that people make most.
std::string advice_for(std::string_view line, size_t column, std::string_view description) {
    const auto at = [&](size_t index) { return index < line.size() ? line[index] : ' '; };
    const auto digit_at = [&](size_t index) { return at(index) >= '0' && at(index) <= '9'; };
    const auto says = [&](std::string_view words) { return description.find(words) != std::string_view::npos; };
    for (size_t comma = column > 4 ? column - 4 : 1; comma < column; ++comma) {
        if (at(comma) == ',' && digit_at(comma - 1) && digit_at(comma + 1) && line.find('[') > comma) {
            return "this looks like a decimal comma, so write a point instead";
        }
    }
    if (says("escape") || says("unicode")) return "write paths with forward slashes, or in 'single quotes'";
    if (says("\\u00A0")) return "replace the no-break space with a plain one";
    if (says("after '\\r'")) return "save the file with LF or CRLF line endings";
    if (says("utf-8")) return "save the file as UTF-8";
    if (says("redefine existing table")) return "a thing that repeats takes double brackets, as in [[sphere]]";
    if (at(column - 1) == '.' && digit_at(column)) return "write a digit before the point, as in 0.5";
    if (says("value type") || says("boolean") || says("floating-point: expected 'inf")) return "put text in quotes";
    return "";
}

}  // namespace

void check_version(const Value* version) {
    constexpr int newest_version = 1;
    if (version == nullptr || version->integer({1, 1e9, "use 1"}) <= newest_version) return;
    throw version->error(fmt::format("the scene is version {}, and this Tintype reads up to version {}",
                                     version->scalar, newest_version),
                         "update Tintype");
}

Value parse(std::string_view text, const std::string& file) {
    check_nesting(text, file);
    try {
        return convert(toml::parse(text), "the scene", file, 0);
    } catch (const toml::parse_error& error) {
        const toml::source_position place = error.source().begin;
        std::string description(error.description());
        description.replace(0, 1, lower_case(description.substr(0, 1)));
        throw Error({fmt::format("{}:{}", file, place.line), description,
                     advice_for(line_of(text, place.line), place.column, description)});
    }
}

}  // namespace tintype::native
