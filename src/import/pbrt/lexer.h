#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/files.h"

namespace tintype::pbrt {

struct Location {
    std::shared_ptr<const std::string> file;
    int line = 0;

    /// "scene.pbrt:41".
    std::string text() const;
};

struct Token {
    enum class Kind { word, string, open, close, end };

    Kind kind = Kind::end;
    std::string_view text;  // of a string, what lies between the quotes
    int line = 1;
};

/// The tokens of one file, without its comments.
class Lexer {
public:
    /// Throws Error.
    explicit Lexer(const fs::path& file);
    Lexer(const Lexer&) = delete;
    Lexer& operator=(const Lexer&) = delete;

    const Token& peek() const { return ahead_; }
    Token next();
    size_t size() const { return text_.size(); }
    Location locate(const Token& token) const { return {file_, token.line}; }

private:
    void skip_blanks();
    Token scan();

    std::shared_ptr<const std::string> file_;
    std::string text_;
    size_t at_ = 0;
    int line_ = 1;
    Token ahead_;
};

/// The value of a string token. A backslash escapes only a quote or itself, so that Windows paths survive.
std::string unescape(std::string_view text);

}  // namespace tintype::pbrt
