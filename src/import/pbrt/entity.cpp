#include "import/pbrt/entity.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "core/text.h"
#include "import/word_reader.h"

namespace tintype::pbrt {
namespace {

using Kind = Token::Kind;

constexpr std::pair<std::string_view, ValueType> type_names[] = {
    {"float", ValueType::number},      {"integer", ValueType::number},
    {"point2", ValueType::number},     {"point3", ValueType::number},
    {"point", ValueType::number},      {"vector2", ValueType::number},
    {"vector3", ValueType::number},    {"vector", ValueType::number},
    {"normal3", ValueType::number},    {"normal", ValueType::number},
    {"rgb", ValueType::rgb},           {"color", ValueType::rgb},
    {"bool", ValueType::boolean},      {"blackbody", ValueType::blackbody},
    {"spectrum", ValueType::spectrum}, {"string", ValueType::string},
    {"texture", ValueType::texture},
};

Parameter declare(const Token& token, const Lexer& lexer) {
    WordReader words(token.text);
    const std::string type = lower_case(words.next_word());
    Parameter parameter{.name = std::string(words.next_word()), .where = lexer.locate(token)};
    if (parameter.name.empty() || !words.next_word().empty()) {
        throw Error({parameter.where.text(), fmt::format("\"{:.60}\" is not a parameter", token.text),
                     "give a type and a name, as in \"float radius\""});
    }
    std::vector<std::string_view> known;
    for (const auto& [name, value_type] : type_names) {
        parameter.type = value_type;
        if (name == type) return parameter;
        known.push_back(name);
    }
    throw parameter.error(fmt::format("has the unknown type \"{:.40}\"", type), suggest(type, known));
}

void append_value(Parameter& parameter, const Token& token, const Lexer& lexer) {
    if (token.kind == Kind::end) throw parameter.error("is cut short by the end of the file", "complete its values");
    if (parameter.type == ValueType::boolean) {
        const std::string word = lower_case(token.text);
        if (word != "true" && word != "false") throw parameter.error("is not a boolean", "use true or false");
        parameter.numbers.push_back(word == "true" ? 1 : 0);
    } else if (parameter.type == ValueType::string || parameter.type == ValueType::texture ||
               (parameter.type == ValueType::spectrum && token.kind == Kind::string && parameter.numbers.empty())) {
        if (token.kind != Kind::string) throw parameter.error("needs a string", "put it in quotes, and close any [");
        parameter.strings.push_back(unescape(token.text));
    } else {
        if (!parameter.strings.empty()) throw parameter.error("mixes strings and numbers", "use one kind");
        parameter.numbers.push_back(to_number(token, lexer));
    }
}

const Parameter* find_last(const std::vector<Parameter>& parameters, std::string_view name) {
    const Parameter* last = nullptr;
    for (const Parameter& parameter : parameters) {
        if (parameter.name != name) continue;
        parameter.used = true;
        last = &parameter;
    }
    return last;
}

}  // namespace

Error Parameter::error(std::string_view complaint, std::string fix) const {
    return Error({where.text(), fmt::format("the parameter \"{:.60}\" {}", name, complaint), std::move(fix)});
}

double to_number(const Token& token, const Lexer& lexer) {
    const std::optional<double> number = token.kind == Kind::word ? parse_double(token.text) : std::nullopt;
    if (number && std::abs(*number) <= FLT_MAX) return *number;
    const std::string where = lexer.locate(token).text();
    if (token.kind == Kind::end) throw Error({where, "the file ends where a number is needed", "complete it"});
    const bool comma = token.text.find(',') != std::string_view::npos;
    throw Error({where, fmt::format("\"{:.40}\" is not a finite number", token.text),
                 comma ? "use decimal points, and spaces between numbers" : "check the values and their brackets"});
}

std::vector<Parameter> read_parameters(Lexer& lexer, ColorSpace color_space) {
    std::vector<Parameter> parameters;
    while (lexer.peek().kind == Kind::string) {
        Parameter& parameter = parameters.emplace_back(declare(lexer.next(), lexer));
        parameter.color_space = color_space;
        if (lexer.peek().kind != Kind::open) {
            append_value(parameter, lexer.next(), lexer);
            continue;
        }
        lexer.next();
        for (Token token = lexer.next(); token.kind != Kind::close; token = lexer.next()) {
            append_value(parameter, token, lexer);
        }
    }
    return parameters;
}

const Parameter* Entity::find(std::string_view name) const {
    const Parameter* own = find_last(parameters, name);
    return own != nullptr || !defaults ? own : find_last(*defaults, name);
}

double Entity::number(std::string_view name, double fallback, Range range) const {
    const Parameter* parameter = find(name);
    if (parameter == nullptr) return fallback;
    if (parameter->type != ValueType::number || parameter->numbers.size() != 1) {
        throw parameter->error("must be one number", fmt::format("write it as \"float {}\" {}", name, fallback));
    }
    const double value = parameter->numbers.front();
    if (value >= range.least && value <= range.most) return value;
    throw parameter->error(fmt::format("is out of range at {}", value),
                           range.most == FLT_MAX ? fmt::format("use {} or more", range.least)
                                                 : fmt::format("use a value from {} to {}", range.least, range.most));
}

int Entity::integer(std::string_view name, int fallback, Range range) const {
    const double value = number(name, fallback, {range.least, std::min<double>(range.most, INT_MAX)});
    if (value != std::floor(value)) throw find(name)->error("must be a whole number", "round it");
    return static_cast<int>(value);
}

bool Entity::flag(std::string_view name, bool fallback) const {
    const Parameter* parameter = find(name);
    if (parameter == nullptr) return fallback;
    if (parameter->type == ValueType::boolean && parameter->numbers.size() == 1) return parameter->numbers.front() != 0;
    throw parameter->error("must be one boolean", fmt::format("write it as \"bool {}\" true", name));
}

std::string Entity::text(std::string_view name, std::string_view fallback) const {
    const Parameter* parameter = find(name);
    if (parameter == nullptr) return std::string(fallback);
    if (parameter->strings.size() == 1) return parameter->strings.front();
    throw parameter->error("must be one string", fmt::format("declare it as \"string {}\"", name));
}

glm::dvec3 Entity::point(std::string_view name, glm::dvec3 fallback) const {
    if (!has(name)) return fallback;
    const std::span<const double> values = numbers(name, 1);
    if (values.size() != 3) throw find(name)->error("must be three numbers", "give x, y and z");
    return {values[0], values[1], values[2]};
}

std::span<const double> Entity::numbers(std::string_view name, size_t group_size) const {
    const Parameter* parameter = find(name);
    if (parameter == nullptr) return {};
    if (!parameter->strings.empty()) throw parameter->error("must be numbers", "correct its type");
    if (parameter->numbers.size() % group_size == 0) return parameter->numbers;
    throw parameter->error(fmt::format("has {} numbers", parameter->numbers.size()),
                           fmt::format("give a multiple of {}", group_size));
}

void Entity::ignore(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) find(name);
}

void Entity::ignore_rest() const {
    for (const Parameter& parameter : parameters) parameter.used = true;
}

void Entity::warn_of_unused(Warnings& warnings) const {
    for (const Parameter& parameter : parameters) {
        if (parameter.used) continue;
        warnings.add({parameter.where.text(),
                      fmt::format("the parameter \"{:.60}\" of {} \"{}\" is ignored", parameter.name, keyword, type),
                      ""});
    }
}

Problem Entity::problem(std::string_view complaint, std::string fix) const {
    return {where.text(), fmt::format("{} \"{:.60}\" {}", keyword, type, complaint), std::move(fix)};
}

Error Entity::unknown_type(std::initializer_list<std::string_view> known) const {
    return Error(problem("is not part of pbrt-v4", suggest(type, known)));
}

}  // namespace tintype::pbrt
