#include "cli/option_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "scene/presets.h"
#include "scene/settings.h"

namespace tintype::cli {
namespace {

std::optional<uint64_t> parse_whole(std::string_view text, uint64_t least, uint64_t most) {
    const std::optional<uint64_t> value = tintype::parse_whole(text);
    return value >= least && value <= most ? value : std::nullopt;
}

std::optional<glm::dvec3> parse_triple(std::string_view text, double least, double most) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 3 || text.ends_with(',')) return std::nullopt;
    glm::dvec3 triple(0);
    for (int i = 0; i < 3; ++i) {
        const std::optional<double> value = parse_double(trim(parts[i]));
        if (!value || *value < least || *value > most) return std::nullopt;
        triple[i] = *value;
    }
    return triple;
}

/// Tells "1,1", "1e999" and "nan,0,0", which are bad colours, from "dusk, take 2.hdr", which is a file.
bool is_meant_as_colour(std::string_view text) {
    const std::string lowered = lower_case(text);
    const char* letters = text.find(',') == std::string_view::npos ? "0123456789+-.e " : "0123456789+-.,e naif";
    return lowered.find_first_not_of(letters) == std::string::npos || lowered == "nan" || lowered == "inf" ||
           lowered == "-inf";
}

/// Whether it looks like `count` numbers of which some are written as 1,5.
bool has_decimal_commas(std::string_view text, size_t count) {
    const bool are_numbers = text.find_first_not_of("0123456789+-,; ") == std::string_view::npos;
    const auto commas = static_cast<size_t>(std::ranges::count(text, ','));
    return are_numbers && commas >= count && commas < 2 * count;
}

}  // namespace

UsageError OptionValue::refusal(std::string fix) const {
    return UsageError({option_, fmt::format("\"{}\" is not valid", text_), std::move(fix)});
}

UsageError OptionValue::refusal_of_numbers(size_t count, const std::string& fix) const {
    return refusal(has_decimal_commas(text_, count) ? "write decimals with a point, not a comma, and " + fix : fix);
}

std::string OptionValue::text() const {
    if (text_.empty()) throw refusal("give a name");
    return text_;
}

uint64_t OptionValue::whole_number(uint64_t least, uint64_t most) const {
    if (const std::optional<uint64_t> value = parse_whole(text_, least, most)) return *value;
    throw refusal(fmt::format("use a whole number from {} to {}", least, most));
}

double OptionValue::number(double least, double most) const {
    if (const std::optional<double> value = parse_double(text_); value && *value >= least && *value <= most)
        return *value;
    throw refusal_of_numbers(1, fmt::format("use a number from {:g} to {:g}", least, most));
}

double OptionValue::positive_number(double most) const {
    if (const std::optional<double> value = parse_double(text_); value && *value > 0 && *value <= most) return *value;
    throw refusal_of_numbers(1, fmt::format("use a number above 0 and up to {:g}", most));
}

glm::dvec3 OptionValue::vector() const {
    if (const std::optional<glm::dvec3> triple = parse_triple(text_, -max_distance, max_distance)) return *triple;
    throw refusal_of_numbers(3, fmt::format("use three numbers within {:g} of zero, such as 0,1.5,-4", max_distance));
}

/// Empty unless all are numbers. The brackets and spaces of a matrix that has been pasted are passed over.
std::vector<double> OptionValue::numbers() const {
    std::string list = text_;
    std::ranges::replace_if(
        list, [](char letter) { return std::string_view(",;[]()\t\r\n").find(letter) != std::string_view::npos; }, ' ');
    std::vector<double> all;
    for (const std::string_view word : split(list, ' ')) {
        const std::optional<double> number = parse_double(word);
        if (!number && !word.empty()) return {};
        if (number) all.push_back(*number);
    }
    return all;
}

Intrinsics OptionValue::intrinsics() const {
    const std::vector<double> given = numbers();
    if (given.size() == 4 && given[0] > 0 && given[1] > 0) return {{given[0], given[1]}, {given[2], given[3]}};
    throw refusal_of_numbers(4, "use FX,FY,CX,CY in pixels, such as 500,500,319.5,239.5");
}

glm::dmat4 OptionValue::matrix() const {
    const std::vector<double> given = numbers();
    if (given.size() != 12 && given.size() != 16) throw refusal_of_numbers(16, "use 16 numbers, row by row");
    glm::dmat4 matrix(1);
    for (int i = 0; i < std::ssize(given); ++i) matrix[i % 4][i / 4] = given[i];
    return matrix;
}

glm::dvec3 OptionValue::axis() const {
    const size_t letter = text_.size() == 1 ? std::string_view("xyz").find(lower_case(text_)) : std::string_view::npos;
    if (letter != std::string_view::npos) return glm::dmat3(1)[static_cast<int>(letter)];
    const std::optional<glm::dvec3> triple = parse_triple(text_, -max_distance, max_distance);
    if (triple && glm::length(*triple) > 0) return *triple;
    throw refusal("use y or z, or a direction such as 0,-1,0");
}

std::pair<std::string, std::string> OptionValue::definition() const {
    const size_t sign = text_.find('=');
    if (sign == 0 || sign == std::string::npos || text_.find('\n') != std::string::npos) {
        throw refusal("use NAME=VALUE on one line, such as spp=64");
    }
    return {text_.substr(0, sign), text_.substr(sign + 1)};
}

SettingValue OptionValue::setting(const Setting& setting) const {
    if (const std::optional<SettingValue> value = setting.parse(text_)) return *value;
    throw setting.member.type == Setting::Type::real ? refusal_of_numbers(1, setting.advice())
                                                     : refusal(setting.advice());
}

std::string OptionValue::device() const {
    constexpr std::string_view numbered = "cuda:";
    constexpr uint64_t most_gpus = 1024;
    std::string name = lower_case(text_);
    if (name == "auto" || name == "cpu" || name == "cuda") return name;
    if (name.starts_with(numbered) && parse_whole(name.substr(numbered.size()), 0, most_gpus)) return name;
    throw refusal("use auto, cpu, cuda or cuda:N");
}

std::string OptionValue::tracer() const {
    std::string name = lower_case(text_);
    if (name == "auto" || name == "software" || name == "optix") return name;
    throw refusal("use auto, software or optix");
}

std::string OptionValue::environment() const {
    constexpr double brightest = 1e18;
    const std::optional<double> grey = parse_double(text_);
    const bool bad_colour =
        grey ? *grey < 0 || *grey > brightest : is_meant_as_colour(text_) && !parse_triple(text_, 0, brightest);
    if (text_.empty() || bad_colour) {
        throw refusal_of_numbers(
            text_.find(',') == text_.rfind(',') ? 1 : 3,
            fmt::format("use an image file, studio, sky, none, or R,G,B with each from 0 to {:g}", brightest));
    }
    return text_;
}

std::string OptionValue::preset() const {
    try {
        return std::string(preset_named(text_).name);
    } catch (const Error& error) {
        throw refusal(error.problem().fix);
    }
}

std::set<FilmLayer> OptionValue::layers() const {
    const std::string list = lower_case(text_);
    std::set<FilmLayer> layers;
    for (size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
        end = std::min(list.find(',', start), list.size());
        const std::string_view name = trim(std::string_view(list).substr(start, end - start));
        try {
            layers.merge(layers_named(name));
        } catch (const Error& error) {
            throw refusal(error.problem().fix);
        }
    }
    return layers;
}

Shard OptionValue::shard() const {
    const std::string_view text = text_;
    if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
        const std::optional<uint64_t> count = parse_whole(text.substr(slash + 1), 1, max_samples_per_pixel);
        const std::optional<uint64_t> index = count ? parse_whole(text.substr(0, slash), 0, *count - 1) : std::nullopt;
        if (index) return {static_cast<uint32_t>(*index), static_cast<uint32_t>(*count)};
    }
    throw refusal("use I/N with I from 0 to N - 1, so that 0/4 is the first of four and 3/4 the last");
}

std::optional<double> OptionValue::interval() const {
    if (lower_case(text_) == "off") return std::nullopt;
    if (const std::optional<double> value = parse_double(text_); value && *value > 0 && *value <= max_seconds) {
        return value;
    }
    throw refusal_of_numbers(1, "use a number of seconds above 0, or off");
}

}  // namespace tintype::cli
