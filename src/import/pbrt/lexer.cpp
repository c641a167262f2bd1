#include "import/pbrt/lexer.h"

#include <fmt/core.h>

#include <utility>

#include "core/decode_text.h"
#include "core/error.h"
#include "import/gzip.h"

namespace tintype::pbrt {
namespace {

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }
bool ends_word(char letter) {
    return is_blank(letter) || letter == '"' || letter == '[' || letter == ']' || letter == '#';
}

/// Microsoft's C library prints "1.#INF" and "-1.#IND", which must not pass for 1 and a comment.
bool is_inside_infinity(std::string_view text, size_t at) {
    const std::string_view around = text.substr(at - 1, 5);
    return around == ".#INF" || around == ".#IND" || around == ".#QNA" || around == ".#SNA";
}

}  // namespace

std::string Location::text() const { return file ? fmt::format("{}:{}", *file, line) : ""; }

Lexer::Lexer(const fs::path& file)
    : file_(std::make_shared<const std::string>(file.string())), text_(decode_text(read_maybe_gzipped(file))) {
    ahead_ = scan();
}

Token Lexer::next() { return std::exchange(ahead_, scan()); }

void Lexer::skip_blanks() {
    for (bool in_comment = false; at_ < text_.size(); ++at_) {
        const char letter = text_[at_];
        if (ends_line(letter)) {
            in_comment = false;
            if (letter == '\n' || text_[at_ + 1] != '\n') ++line_;
        } else if (letter == '#') {
            in_comment = true;
        } else if (!in_comment && !is_blank(letter)) {
            return;
        }
    }
}

Token Lexer::scan() {
    skip_blanks();
    const std::string_view text = text_;
    if (at_ == text.size()) return {Token::Kind::end, "", line_};
    const size_t start = at_++;
    if (text[start] == '[') return {Token::Kind::open, "[", line_};
    if (text[start] == ']') return {Token::Kind::close, "]", line_};
    if (text[start] != '"') {
        while (at_ < text.size() && (!ends_word(text[at_]) || (text[at_] == '#' && is_inside_infinity(text, at_))))
            ++at_;
        return {Token::Kind::word, text.substr(start, at_ - start), line_};
    }
    while (at_ < text.size() && text[at_] != '"' && !ends_line(text[at_])) at_ += text[at_] == '\\' ? 2 : 1;
    if (at_ >= text.size() || text[at_] != '"') {
        throw Error({Location{file_, line_}.text(), "a string is still open at the end of its line", "add a \""});
    }
    ++at_;
    return {Token::Kind::string, text.substr(start + 1, at_ - start - 2), line_};
}

std::string unescape(std::string_view text) {
    std::string value;
    for (size_t i = 0; i < text.size(); ++i) {
        const bool escape = text[i] == '\\' && text.substr(i + 1, 1).find_first_of("\"'\\") == 0;
        value += text[escape ? ++i : i];
    }
    return value;
}

}  // namespace tintype::pbrt
