#include "import/ply/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/text.h"

namespace tintype::ply {
namespace {

struct TypeInfo {
    std::string_view name, old_name;
    size_t bytes;
};

/// In the order of Type.
constexpr std::array<TypeInfo, 10> types{{{"int8", "char", 1},
                                          {"uint8", "uchar", 1},
                                          {"int16", "short", 2},
                                          {"uint16", "ushort", 2},
                                          {"int32", "int", 4},
                                          {"uint32", "uint", 4},
                                          {"int64", "int64", 8},
                                          {"uint64", "uint64", 8},
                                          {"float32", "float", 4},
                                          {"float64", "double", 8}}};

std::optional<size_t> find(const Element& element, std::initializer_list<std::string_view> names, bool list) {
    for (const std::string_view name : names) {
        for (size_t column = 0; column < element.properties.size(); ++column) {
            const Property& property = element.properties[column];
            if (property.name == name && property.length_type.has_value() == list) return column;
        }
    }
    return std::nullopt;
}

/// "nan", "-inf", and the "1.#QNAN" and "-1.#IND" of Microsoft's C library.
bool spells_non_finite(std::string_view word) {
    const std::string lowered = lower_case(word);
    return std::ranges::any_of(std::array{"nan", "inf", "#ind"},
                               [&](const char* part) { return lowered.find(part) != std::string::npos; });
}

}  // namespace

std::optional<size_t> Element::find_number(std::initializer_list<std::string_view> names) const {
    return find(*this, names, false);
}

std::optional<size_t> Element::find_list(std::initializer_list<std::string_view> names) const {
    return find(*this, names, true);
}

Reader::Reader(std::string_view bytes, std::string file) : file_(std::move(file)), text_(bytes) {
    read_header();
    if (format_ != Format::ascii) binary_ = find_binary_body(bytes.substr(bytes.find_first_of("\r\n")));
    check_row_counts();
}

/// The body may itself begin with a line feed. If the header's last line could end otherwise than its first, the rows
/// decide, by filling the file.
std::string_view Reader::find_binary_body(std::string_view after_first_line) const {
    const std::string_view rest = text_.rest();
    const auto after = [&](size_t ending) { return rest.substr(std::min(ending, rest.size())); };
    for (const std::string_view ending : {"\r\r\n", "\r\n"}) {
        if (!rest.starts_with(ending)) continue;
        const bool is_usual = after_first_line.starts_with(ending);
        return after(!is_usual && rows_fill(after(1)) ? 1 : ending.size());
    }
    return after(1);
}

bool Reader::rows_fill(std::string_view body) const {
    Reader trial = *this;
    trial.binary_ = body;
    try {
        for (const Element& element : trial.elements_) trial.read(element, [](const Row&) {});
    } catch (const Error&) {
        return false;
    }
    return trial.binary_.empty();
}

void Reader::read_header() {
    const std::string magic = lower_case(text_.next_word());
    if (magic.empty()) throw Error({file_, "the file is empty", "copy or export it again"});
    if (magic != "ply") {
        throw Error({file_, "this is not a PLY file, which begins with \"ply\"", "check the name, or export it again"});
    }
    while (true) {
        const std::string keyword = lower_case(text_.next_word());
        const std::string_view line = text_.rest_of_line();
        if (keyword == "end_header") break;
        if (keyword.empty()) throw Error({file_, "the header has no end_header", "export the file again"});
        if (keyword == "format") {
            read_format(WordReader(line));
        } else if (keyword == "element") {
            read_element(WordReader(line));
        } else if (keyword == "property") {
            read_property(WordReader(line));
        } else if (keyword == "comment") {
            comments_.emplace_back(trim(line));
        }  // Exporters also write obj_info, and remarks with no keyword.
    }
    if (!format_) throw Error({file_, "the header has no format", "add a line such as \"format ascii 1.0\""});
}

void Reader::read_format(WordReader words) {
    const std::string name = lower_case(words.next_word());
    if (name == "ascii") {
        format_ = Format::ascii;
    } else if (name == "binary_little_endian") {
        format_ = Format::little_endian;
    } else if (name == "binary_big_endian") {
        format_ = Format::big_endian;
    } else {
        throw Error({where(), fmt::format("\"{:.40}\" is not a PLY format", name),
                     "use ascii, binary_little_endian or binary_big_endian"});
    }
}

void Reader::read_element(WordReader words) {
    std::string name = lower_case(words.next_word());
    const std::optional<int64_t> rows = parse_integer(words.next_word());
    if (!rows || *rows < 0 || *rows > std::numeric_limits<int32_t>::max()) {
        throw Error({where(), "an element needs a name and a count below 2^31", "write it as \"element vertex 8\""});
    }
    elements_.push_back({std::move(name), static_cast<size_t>(*rows)});
}

void Reader::read_property(WordReader words) {
    if (elements_.empty()) throw Error({where(), "a property comes before any element", "export the file again"});
    Property property;
    std::string_view word = words.next_word();
    if (lower_case(word) == "list") {
        property.length_type = parse_type(words.next_word());
        word = words.next_word();
    }
    property.type = parse_type(word);
    property.name = lower_case(words.next_word());
    elements_.back().properties.push_back(std::move(property));
}

Type Reader::parse_type(std::string_view word) const {
    const std::string name = lower_case(word);
    for (size_t i = 0; i < types.size(); ++i) {
        if (name == types[i].name || name == types[i].old_name) return static_cast<Type>(i);
    }
    throw Error({where(), fmt::format("\"{:.40}\" is not a PLY type", word),
                 "use char, uchar, short, ushort, int, uint, float or double"});
}

void Reader::check_row_counts() const {
    const bool ascii = format_ == Format::ascii;
    size_t room = ascii ? text_.rest().size() : binary_.size();
    for (const Element& element : elements_) {
        size_t least_row = 0;
        for (const Property& property : element.properties) {
            least_row += ascii ? 2 : types[static_cast<size_t>(property.length_type.value_or(property.type))].bytes;
        }
        if (least_row > 0 && element.rows > room / least_row) {
            throw Error({file_, fmt::format("the file is too short for \"element {} {}\"", element.name, element.rows),
                         "copy or export it again"});
        }
        room -= element.rows * least_row;
    }
}

void Reader::read_row(Row& row) {
    for (size_t column = 0; column < row.numbers.size(); ++column) {
        const Property& property = element_->properties[column];
        if (!property.length_type) {
            row.numbers[column] = read_value(property.type);
            continue;
        }
        const double length = read_value(*property.length_type);
        if (!(length >= 0) || length != std::floor(length)) {
            throw Error({where(), fmt::format("a list cannot have {} items", length),
                         "check that the header describes the rows"});
        }
        const size_t room = format_ == Format::ascii ? text_.rest().size() / 2
                                                     : binary_.size() / types[static_cast<size_t>(property.type)].bytes;
        if (length > static_cast<double>(room)) throw cut_short();
        row.lists[column].resize(static_cast<size_t>(length));
        for (double& item : row.lists[column]) item = read_value(property.type);
    }
    if (format_ == Format::ascii && !trim(text_.rest_of_line()).empty()) long_rows_ = true;
}

double Reader::read_value(Type type) {
    if (format_ == Format::ascii) return read_word();
    switch (type) {
        case Type::int8: return read_binary<int8_t>();
        case Type::uint8: return read_binary<uint8_t>();
        case Type::int16: return read_binary<int16_t>();
        case Type::uint16: return read_binary<uint16_t>();
        case Type::int32: return read_binary<int32_t>();
        case Type::uint32: return read_binary<uint32_t>();
        case Type::int64: return read_binary<int64_t>();
        case Type::uint64: return read_binary<uint64_t>();
        case Type::float32: return read_binary<float>();
        case Type::float64: break;
    }
    return read_binary<double>();
}

double Reader::read_word() {
    const std::string_view word = text_.next_word();
    if (const std::optional<double> number = parse_double(word)) return *number;
    if (word.empty()) throw cut_short();
    if (spells_non_finite(word)) return std::numeric_limits<double>::quiet_NaN();
    const bool comma = word.find(',') != std::string_view::npos;
    throw Error({where(), fmt::format("\"{:.40}\" is not a number", word),
                 comma ? "export with a decimal point, not a decimal comma" : "check the header's format and counts"});
}

template <class Number>
double Reader::read_binary() {
    if (binary_.size() < sizeof(Number)) throw cut_short();
    std::array<char, sizeof(Number)> bytes{};
    binary_.copy(bytes.data(), bytes.size());
    binary_.remove_prefix(bytes.size());
    if ((format_ == Format::big_endian) != (std::endian::native == std::endian::big)) std::ranges::reverse(bytes);
    return static_cast<double>(std::bit_cast<Number>(bytes));
}

Error Reader::cut_short() const { return Error({where(), "the file ends too soon", "copy or export it again"}); }

bool Reader::has_leftovers() const {
    return long_rows_ || !WordReader(format_ == Format::ascii ? text_.rest() : binary_).next_word().empty();
}

std::string Reader::where() const {
    if (element_ != nullptr && format_ != Format::ascii) return fmt::format("{}: {} {}", file_, element_->name, row_);
    return fmt::format("{}:{}", file_, text_.line());
}

}  // namespace tintype::ply
