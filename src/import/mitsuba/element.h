#pragma once

#include <initializer_list>
#include <map>
#include <pugixml.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"

namespace tintype::mitsuba {

struct Parameters {
    std::map<std::string, std::string, std::less<>> values;  // what -D or a <default> has given a $name to stand for
    std::set<std::string> used;
    size_t bytes_inserted = 0;  // into all the attributes read so far
};

class XmlFile;

/// An XML element that knows its file and line, and expands the parameters in its attributes.
class Element {
public:
    Element(const XmlFile& file, pugi::xml_node node) : file_(&file), node_(node) {}

    /// In lower case.
    std::string tag() const;
    std::string where() const;
    std::vector<Element> children() const;

    bool has(const char* attribute) const { return !node_.attribute(attribute).empty(); }
    std::string text(const char* attribute) const;
    std::string text_or_empty(const char* attribute) const { return has(attribute) ? text(attribute) : ""; }

    /// Separated by commas or blanks. There must be as many as one of `counts`.
    std::vector<double> numbers(const char* attribute, std::initializer_list<size_t> counts) const;
    double number(const char* attribute) const { return numbers(attribute, {1}).front(); }

    /// Fails if there is any other attribute, since a misspelt one would silently take its default.
    void allow_only(std::initializer_list<std::string_view> attributes) const;

    /// Fails if there is any, since it would be lost.
    void allow_no_children() const;

    [[noreturn]] void fail(std::string cause, std::string fix = "") const;

private:
    const XmlFile* file_;
    pugi::xml_node node_;
};

class XmlFile {
public:
    /// Parameters are looked up when an attribute is read, so later additions count. Throws Error.
    XmlFile(const fs::path& file, Parameters& parameters);

    Element root() const { return {*this, document_.document_element()}; }
    std::string where(ptrdiff_t offset) const;
    size_t size() const { return size_; }
    Parameters& parameters() const { return parameters_; }

private:
    std::string name_;
    Parameters& parameters_;
    size_t size_ = 0;
    std::vector<ptrdiff_t> line_ends_;
    pugi::xml_document document_;
};

/// Ends the fix for a fault in numbers that decimal commas in `text` could explain. Empty if it has none.
std::string decimal_comma_hint(std::string_view text);

/// The numbers in `text`, between any of the `separators` and blanks. Throws Error, naming `where`.
std::vector<double> parse_numbers(std::string_view text, std::string_view separators, const std::string& where);

}  // namespace tintype::mitsuba
