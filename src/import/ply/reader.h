#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "import/word_reader.h"

// The PLY container: a header that declares tables ("elements"), then their rows. It knows nothing of meshes.

namespace tintype::ply {

enum class Type : uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

struct Property {
    std::string name;  // in lower case
    Type type = Type::float32;
    std::optional<Type> length_type;  // set for a list
};

struct Element {
    std::string name;  // in lower case
    size_t rows = 0;   // no more than the file has room for
    std::vector<Property> properties;

    /// The column of the first of `names` that is a single number, or a list.
    std::optional<size_t> find_number(std::initializer_list<std::string_view> names) const;
    std::optional<size_t> find_list(std::initializer_list<std::string_view> names) const;
};

/// The values of a row, by column. They need not be finite.
struct Row {
    std::vector<double> numbers;
    std::vector<std::vector<double>> lists;
};

class Reader {
public:
    /// Reads the header. `bytes` must outlive the reader. Throws Error.
    Reader(std::string_view bytes, std::string file);

    std::span<const Element> elements() const { return elements_; }
    std::span<const std::string> comments() const { return comments_; }

    /// Calls `visit(const Row&)` on each row. Every element must be read, in order. Throws Error.
    template <class Visit>
    void read(const Element& element, const Visit& visit) {
        if (element.properties.empty()) return;
        Row row{std::vector<double>(element.properties.size()), {element.properties.size(), std::vector<double>()}};
        element_ = &element;
        for (row_ = 0; row_ < element.rows; ++row_) {
            read_row(row);
            visit(row);
        }
        element_ = nullptr;
    }

    /// Whether anything that the header does not declare follows the last row read, or came at the end of a line.
    bool has_leftovers() const;

    /// The file, and the line or the row that is being read.
    std::string where() const;

private:
    enum class Format { ascii, little_endian, big_endian };

    void read_header();
    void read_format(WordReader words);
    void read_element(WordReader words);
    void read_property(WordReader words);
    Type parse_type(std::string_view word) const;
    std::string_view find_binary_body(std::string_view after_first_line) const;
    bool rows_fill(std::string_view body) const;
    void check_row_counts() const;

    void read_row(Row& row);
    double read_value(Type type);
    double read_word();
    template <class Number>
    double read_binary();
    Error cut_short() const;

    std::string file_;
    WordReader text_;
    std::string_view binary_;  // what is left of a binary body
    std::optional<Format> format_;
    std::vector<Element> elements_;
    std::vector<std::string> comments_;
    const Element* element_ = nullptr;
    size_t row_ = 0;
    bool long_rows_ = false;
};

}  // namespace tintype::ply
