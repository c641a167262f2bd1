#pragma once

#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace tintype::mitsuba {

/// What each <default> has given a $name to stand for.
using Parameters = std::map<std::string, std::string, std::less<>>;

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

    [[noreturn]] void fail(std::string cause, std::string fix = "") const;

private:
    const XmlFile* file_;
    pugi::xml_node node_;
};

class XmlFile {
public:
    /// Parameters are looked up when an attribute is read, so later additions count. Throws Error.
    XmlFile(const std::filesystem::path& file, const Parameters& parameters);

    Element root() const { return {*this, document_.document_element()}; }
    std::string where(ptrdiff_t offset) const;
    const Parameters& parameters() const { return parameters_; }

private:
    std::string name_;
    const Parameters& parameters_;
    std::vector<ptrdiff_t> line_ends_;
    pugi::xml_document document_;
};

/// The numbers in `text`, between any of the `separators` and blanks. Throws Error, naming `where`.
std::vector<double> parse_numbers(std::string_view text, std::string_view separators, const std::string& where);

}  // namespace tintype::mitsuba
