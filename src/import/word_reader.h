#pragma once

#include <algorithm>
#include <string_view>

namespace tintype {

/// Walks through text by words or by lines, past any byte-order mark. Lines may end in LF, CRLF or CR.
class WordReader {
public:
    explicit WordReader(std::string_view text) : text_(text), at_(text.starts_with("\xef\xbb\xbf") ? 3 : 0) {}

    /// Empty at the end of the text.
    std::string_view next_word() {
        while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
        const size_t start = at_;
        while (at_ < text_.size() && !is_blank(text_[at_])) ++at_;
        return text_.substr(start, at_ - start);
    }

    /// What is left of the current line. Stops before the line's ending.
    std::string_view rest_of_line() {
        const size_t start = at_;
        while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
        return text_.substr(start, at_ - start);
    }

    std::string_view rest() const { return text_.substr(at_); }

    /// From 1. Counts from the top each time, so it is for messages only.
    size_t line() const {
        const std::string_view read = text_.substr(0, at_);
        return 1 + std::max(std::ranges::count(read, '\n'), std::ranges::count(read, '\r'));
    }

private:
    static bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

    std::string_view text_;
    size_t at_;
};

}  // namespace tintype
