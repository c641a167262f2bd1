#include "import/mitsuba/element.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"

namespace tintype::mitsuba {
namespace {

/// Parameters that refer to each other could otherwise double a value's length on every line.
constexpr size_t max_expansion = 1 << 16;

/// The parameter with the longest name that `text` starts with: "$res_x" may be res_x, or res and then "_x".
const Parameters::value_type* longest_match(const Parameters& parameters, std::string_view text) {
    constexpr size_t longest_name = 256;
    for (text = text.substr(0, longest_name); !text.empty(); text.remove_suffix(1)) {
        if (const auto found = parameters.find(text); found != parameters.end()) return &*found;
    }
    return nullptr;
}

}  // namespace

std::string Element::tag() const { return lower_case(node_.name()); }

std::string Element::where() const { return file_->where(node_.offset_debug()); }

std::vector<Element> Element::children() const {
    std::vector<Element> elements;
    for (const pugi::xml_node child : node_.children()) {
        if (child.type() == pugi::node_element) elements.emplace_back(*file_, child);
    }
    return elements;
}

std::string Element::text(const char* attribute) const {
    if (!has(attribute)) fail(fmt::format("<{}> has no \"{}\"", tag(), attribute), "add that attribute");
    const std::string_view written = node_.attribute(attribute).value();
    std::string expanded;
    for (size_t i = 0; i < written.size(); ++i) {
        if (written.substr(i).starts_with("\\$")) {
            expanded += written[++i];
        } else if (written[i] != '$') {
            expanded += written[i];
        } else if (const auto* parameter = longest_match(file_->parameters(), written.substr(i + 1))) {
            expanded += parameter->second;
            i += parameter->first.size();
            if (expanded.size() > written.size() + max_expansion) fail("the parameters expand to too long a value");
        } else {
            fail(fmt::format("the parameter in \"{}\" is not defined", written.substr(i, 60)),
                 "give it a value with <default name=\"...\" value=\"...\"/> before this line");
        }
    }
    return expanded;
}

std::vector<double> Element::numbers(const char* attribute, std::initializer_list<size_t> counts) const {
    const std::string written = text(attribute);
    std::vector<double> values = parse_numbers(written, ",", where());
    if (std::ranges::count(counts, values.size()) > 0) return values;

    std::string expected;
    for (const size_t count : counts) expected += fmt::format("{}{}", expected.empty() ? "" : " or ", count);
    const bool decimal_commas = written.find(',') != std::string::npos && written.find('.') == std::string::npos &&
                                values.size() > *counts.begin();
    fail(fmt::format("\"{}\" of <{}> has {} numbers", attribute, tag(), values.size()),
         fmt::format("give {}{}", expected, decimal_commas ? ", and write decimals with a point" : ""));
}

void Element::allow_only(std::initializer_list<std::string_view> attributes) const {
    for (const pugi::xml_attribute attribute : node_.attributes()) {
        if (std::ranges::count(attributes, attribute.name()) > 0) continue;
        const auto nearest = nearest_word(attribute.name(), attributes);
        fail(fmt::format("<{}> cannot have \"{}\"", tag(), attribute.name()),
             nearest ? fmt::format("did you mean \"{}\"?", *nearest) : "remove it");
    }
}

void Element::fail(std::string cause, std::string fix) const {
    throw Error({where(), std::move(cause), std::move(fix)});
}

XmlFile::XmlFile(const std::filesystem::path& file, const Parameters& parameters)
    : name_(file.string()), parameters_(parameters) {
    const std::string text = read_text_file(file);
    for (size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1)) {
        line_ends_.push_back(static_cast<ptrdiff_t>(end));
    }
    const pugi::xml_parse_result result =
        document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) throw Error({where(result.offset), "the XML is malformed: " + lower_case(result.description())});
}

std::string XmlFile::where(ptrdiff_t offset) const {
    return fmt::format("{}:{}", name_, std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1);
}

std::vector<double> parse_numbers(std::string_view text, std::string_view separators, const std::string& where) {
    const std::string gaps = std::string(separators) + " \t\r\n";
    std::vector<double> values;
    for (size_t start = text.find_first_not_of(gaps); start != std::string_view::npos;) {
        const size_t end = text.find_first_of(gaps, start);
        const std::string_view word = text.substr(start, end - start);
        const std::optional<double> value = parse_double(word);
        if (!value) throw Error({where, fmt::format("\"{}\" is not a finite number", word.substr(0, 60))});
        values.push_back(*value);
        start = text.find_first_not_of(gaps, end);
    }
    return values;
}

}  // namespace tintype::mitsuba
