#include "import/gltf/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.h"

namespace tintype::gltf {
namespace {

/// The library's message without its error code, its position and its echo of the input, which can be megabytes.
std::string reason_in(std::string_view message) {
    for (const std::string_view lead : {"] ", " - "}) {
        if (const size_t at = message.find(lead); at != std::string_view::npos) message.remove_prefix(at + lead.size());
    }
    constexpr size_t longest = 120;
    return std::string(message.substr(0, std::min(message.find("; last read"), longest)));
}

std::string place_of(size_t offset, std::string_view text, const std::string& file) {
    return fmt::format("{}:{}", file, 1 + std::ranges::count(text.substr(0, offset), '\n'));
}

/// Whether `text` ends as "0,75" does.
bool ends_with_decimal_comma(std::string_view text) {
    const size_t comma = text.find_last_not_of("0123456789eE+-");
    return comma != text.npos && comma > 0 && text[comma] == ',' && text[comma - 1] >= '0' && text[comma - 1] <= '9';
}

/// `offset` is of the last byte that the parser read.
std::string fix_for(std::string_view reason, std::string_view text, size_t offset) {
    if (reason.starts_with("unexpected number") && ends_with_decimal_comma(text.substr(0, offset + 1)))
        return decimal_point_fix;
    const std::string_view rest = text.substr(offset);
    if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return "replace NaN and Infinity with finite numbers";
    return "check that the file is complete, and is JSON";
}

nlohmann::json parse(std::string_view text, const std::string& file) {
    try {
        return nlohmann::json::parse(text.data(), text.data() + text.size());
    } catch (const nlohmann::json::parse_error& error) {
        const size_t offset = std::clamp<size_t>(error.byte, 1, text.size() + 1) - 1;
        const size_t column = offset - text.substr(0, offset).rfind('\n');  // most exporters write a single line
        const std::string reason = reason_in(error.what());
        throw Error({place_of(offset, text, file),
                     fmt::format("this is not valid JSON at column {}: {}", column, reason),
                     fix_for(reason, text, offset)});
    } catch (const nlohmann::json::out_of_range& error) {  // a number overflows; the message ends with it in quotes
        const std::string_view message = error.what(), number = message.substr(message.find('\'') + 1);
        throw Error({place_of(text.find(number.substr(0, number.size() - 1)), text, file),
                     "this is not valid JSON: " + reason_in(message), "correct that number"});
    }
}

/// Such as ".materials[2].alphaCutoff". Some exporters write null for a name or a texture that they lack.
std::optional<std::string> path_to_null(const nlohmann::json& value, int depth) {
    constexpr int deepest = 12;  // of anything that glTF and its extensions define
    if (value.is_null()) return "";
    if (!value.is_structured() || depth > deepest) return std::nullopt;
    for (auto item = value.begin(); item != value.end(); ++item) {
        const std::string_view key = value.is_object() ? std::string_view(item.key()) : std::string_view();
        if (key == "extras" || key == "asset") continue;
        if (item->is_null() && (key == "name" || key == "extensions" || key.ends_with("Texture"))) continue;
        if (const std::optional<std::string> rest = path_to_null(*item, depth + 1)) {
            return (value.is_object() ? fmt::format(".{:.60}", key) : fmt::format("[{}]", item - value.begin())) +
                   *rest;
        }
    }
    return std::nullopt;
}

}  // namespace

Json::Json(const nlohmann::json* value, std::string where, bool is_root)
    : value_(value != nullptr && !value->is_null() ? value : nullptr), where_(std::move(where)), is_root_(is_root) {}

Json Json::operator[](std::string_view key) const {
    std::string where = where_;
    where.append(is_root_ ? ": " : ".").append(key);
    if (!*this) return {nullptr, std::move(where)};
    expect(value_->is_object(), "an object");
    const auto member = value_->find(key);
    return {member != value_->end() ? &*member : nullptr, std::move(where)};
}

std::vector<std::string> Json::keys() const {
    std::vector<std::string> keys;
    if (!*this) return keys;
    expect(value_->is_object(), "an object");
    for (auto member = value_->begin(); member != value_->end(); ++member) keys.push_back(member.key());
    return keys;
}

size_t Json::size() const {
    if (!*this) return 0;
    expect(value_->is_array(), "an array");
    return value_->size();
}

Json Json::at(size_t index) const {
    return {index < size() ? &(*value_)[index] : nullptr, fmt::format("{}[{}]", where_, index)};
}

std::vector<Json> Json::items() const {
    std::vector<Json> items;
    items.reserve(size());
    for (size_t i = 0; i < size(); ++i) items.push_back(at(i));
    return items;
}

size_t Json::index(const Json& reference) const {
    const uint64_t value = reference.integer();
    if (value < size()) return value;
    const std::string name = where_.substr(where_.find_last_of(" .") + 1);
    reference.fail(fmt::format("index {} is out of range: the file has {} {}", value, size(), name));
}

double Json::number() const {
    expect(*this && value_->is_number(), "a number");
    return value_->get<double>();
}

uint64_t Json::integer() const {
    const double value = number();
    if (value >= 0 && value <= 0x1p53 && value == std::floor(value)) return static_cast<uint64_t>(value);
    fail(fmt::format("{} is not a count or an index", value));
}

bool Json::boolean(bool fallback) const {
    if (!*this) return fallback;
    if (value_->is_number()) return number() != 0;
    expect(value_->is_boolean(), "true or false");
    return value_->get<bool>();
}

std::string_view Json::text() const {
    expect(*this && value_->is_string(), "a string");
    return value_->get_ref<const std::string&>();
}

std::vector<double> Json::numbers() const {
    std::vector<double> values(size());
    for (size_t i = 0; i < values.size(); ++i) {
        const nlohmann::json& item = (*value_)[i];
        values[i] = item.is_number() ? item.get<double>() : at(i).number();
    }
    return values;
}

std::vector<double> Json::numbers(size_t count) const {
    if (size() == count) return numbers();
    fail(fmt::format("expected {} numbers, found {}", count, size()),
         size() > count ? decimal_point_fix : "add the rest");
}

Problem Json::problem(std::string cause, std::string fix) const { return {where_, std::move(cause), std::move(fix)}; }

void Json::fail(std::string cause, std::string fix) const { throw Error(problem(std::move(cause), std::move(fix))); }

void Json::expect(bool satisfied, std::string_view wanted) const {
    if (satisfied) return;
    fail(
        fmt::format("expected {}, found {}", wanted, *this ? std::string("a JSON ") + value_->type_name() : "nothing"));
}

JsonTree::JsonTree(std::string_view text, std::string file)
    : value_(std::make_unique<nlohmann::json>(parse(text, file))), file_(std::move(file)) {}

JsonTree::~JsonTree() = default;

std::optional<std::string> JsonTree::find_null_number() const {
    const std::optional<std::string> path = path_to_null(*value_, 0);
    return path && !path->empty() ? std::optional(file_ + ": " + path->substr(1)) : std::nullopt;
}

bool JsonTree::assign(std::string_view pointer, std::span<const double> values, bool as_array) {
    if (!pointer.starts_with('/') || values.empty()) return false;
    nlohmann::json* place = value_.get();
    while (!pointer.empty()) {
        const std::string_view token = pointer.substr(1, pointer.find('/', 1) - 1);
        pointer.remove_prefix(token.size() + 1);
        const std::optional<int64_t> index = parse_integer(token);
        if (index && place->is_array() && static_cast<size_t>(*index) < place->size()) {
            place = &(*place)[static_cast<size_t>(*index)];
        } else if (!index && (place->is_object() || place->is_null())) {
            place = &(*place)[std::string(token)];
        } else {
            return false;
        }
    }
    *place = as_array ? nlohmann::json(std::vector(values.begin(), values.end())) : nlohmann::json(values.front());
    return true;
}

}  // namespace tintype::gltf
