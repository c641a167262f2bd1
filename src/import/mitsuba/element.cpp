#include "import/mitsuba/element.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/decode_text.h"
#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "core/unicode.h"

namespace tintype::mitsuba {
namespace {

/// Parameters that refer to each other could otherwise double a value's length on every line.
constexpr size_t max_expansion = 1 << 16;
constexpr size_t max_total_expansion = 1 << 28;

/// The parameter with the longest name that `text` starts with: "$res_x" may be res_x, or res and then "_x".
const std::pair<const std::string, std::string>* longest_match(const Parameters& parameters, std::string_view text) {
    constexpr size_t longest_name = 256;
    for (text = text.substr(0, longest_name); !text.empty(); text.remove_suffix(1)) {
        if (const auto found = parameters.values.find(text); found != parameters.values.end()) return &*found;
    }
    return nullptr;
}

/// XML that is in neither UTF-8 nor UTF-16 says so in its declaration. So does some that is, from a pasted header.
std::string read_as_utf8(const fs::path& file) {
    std::string text = read_text_file(file);
    const std::string declaration = text.starts_with("<?xml") ? lower_case(text.substr(0, text.find('>'))) : "";
    const bool western =
        declaration.find("iso-8859-1") != std::string::npos || declaration.find("windows-1252") != std::string::npos;
    if (western && !is_utf8(text)) return decode_windows_1252(std::move(text));
    return text;
}

size_t count_commas_between_digits(std::string_view text) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    size_t count = 0;
    for (size_t i = 1; i + 1 < text.size(); ++i)
        count += text[i] == ',' && is_digit(text[i - 1]) && is_digit(text[i + 1]) ? 1 : 0;
    return count;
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
            file_->parameters().used.insert(parameter->first);
            if (expanded.size() > written.size() + max_expansion) fail("the parameters expand to too long a value");
            file_->parameters().bytes_inserted += parameter->second.size();
            if (file_->parameters().bytes_inserted > max_total_expansion) {
                fail("the parameters expand to more than " + format_bytes(max_total_expansion) + " in all");
            }
        } else {
            fail(fmt::format("the parameter in \"{}\" is not defined", written.substr(i, 60)),
                 "give it a value with -D NAME=VALUE, or with <default name=\"...\" value=\"...\"/> before this line");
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
    fail(fmt::format("\"{}\" of <{}> has {} numbers", attribute, tag(), values.size()),
         "give " + expected + decimal_comma_hint(written));
}

void Element::allow_only(std::initializer_list<std::string_view> attributes) const {
    for (const pugi::xml_attribute attribute : node_.attributes()) {
        if (std::ranges::count(attributes, attribute.name()) > 0) continue;
        const auto nearest = nearest_word(attribute.name(), attributes);
        fail(fmt::format("<{}> cannot have \"{}\"", tag(), attribute.name()),
             nearest ? fmt::format("did you mean \"{}\"?", *nearest) : "remove it");
    }
}

void Element::allow_no_children() const {
    for (const Element& child : children())
        child.fail(fmt::format("<{}> cannot be inside <{}>", child.tag(), tag()), "move it out");
}

void Element::fail(std::string cause, std::string fix) const {
    throw Error({where(), std::move(cause), std::move(fix)});
}

XmlFile::XmlFile(const fs::path& file, Parameters& parameters) : name_(file.string()), parameters_(parameters) {
    const std::string text = read_as_utf8(file);
    size_ = text.size();
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
            line_ends_.push_back(static_cast<ptrdiff_t>(i));
    }
    const pugi::xml_parse_result result =
        document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) throw Error({where(result.offset), "the XML is malformed: " + lower_case(result.description())});
    const std::vector<Element> roots = Element(*this, document_).children();
    if (roots.size() > 1)
        roots[1].fail("the XML is malformed: it has a second root element", "put both inside one <scene>");
}

std::string XmlFile::where(ptrdiff_t offset) const {
    return fmt::format("{}:{}", name_, std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1);
}

std::string decimal_comma_hint(std::string_view text) {
    const bool likely = text.find('.') == std::string_view::npos && count_commas_between_digits(text) > 0;
    return likely ? ", and write decimals with a point" : "";
}

std::vector<double> parse_numbers(std::string_view text, std::string_view separators, const std::string& where) {
    const std::string gaps = std::string(separators) + " \t\r\n";
    std::vector<double> values;
    for (size_t start = text.find_first_not_of(gaps); start != std::string_view::npos;) {
        const size_t end = text.find_first_of(gaps, start);
        const std::string_view word = text.substr(start, end - start);
        const std::optional<double> value = parse_double(word);
        if (!value) {
            throw Error({where, fmt::format("\"{}\" is not a finite number", word.substr(0, 60)),
                         "correct it" + decimal_comma_hint(word)});
        }
        values.push_back(*value);
        start = text.find_first_not_of(gaps, end);
    }
    return values;
}

}  // namespace tintype::mitsuba
