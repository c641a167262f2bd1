#include "import/obj/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.h"
#include "import/names.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::obj {
namespace {

/// Control characters count, so that the padding and end-of-file marks of old exporters are harmless.
bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

std::string_view strip(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// A last backslash may instead end a comment, or the folder that some exporters write when a map has no file.
bool is_continued(std::string_view line) {
    if (!line.ends_with('\\') || line.find("# ") != std::string_view::npos) return false;
    line.remove_suffix(1);
    return line.empty() || is_blank(line.back()) ||
           (line.find_first_of("#\\") == line.npos && !line.ends_with(':') && !line.ends_with(" ."));
}

}  // namespace

Statements::Statements(std::string_view text, std::string file)
    : text_(text), file_(std::move(file)), line_end_(text.find('\n') >= text.size() - 1 ? '\r' : '\n') {}

bool Statements::next() {
    while (!text_.empty()) {
        rest_ = take_line();
        line_ = lines_taken_;
        if (!has_word()) continue;
        if (is_continued(rest_)) rest_ = join_continued(rest_);
        keyword_ = lower_case(word());
        if (!keyword_.empty()) return true;
    }
    return false;
}

std::string_view Statements::take_line() {
    const std::string_view line = text_.substr(0, text_.find(line_end_));
    text_.remove_prefix(std::min(line.size() + 1, text_.size()));
    ++lines_taken_;
    return strip(line);
}

std::string_view Statements::join_continued(std::string_view line) {
    joined_.clear();
    for (; is_continued(line); line = take_line()) {
        joined_ += strip(line.substr(0, line.size() - 1));
        joined_ += ' ';
    }
    joined_ += line;
    return strip(joined_);
}

void Statements::skip(size_t letters) {
    while (letters < rest_.size() && is_blank(rest_[letters])) ++letters;
    rest_.remove_prefix(letters);
}

std::string_view Statements::peek() const {
    if (!has_word()) return {};
    return rest_.substr(0, std::ranges::find_if(rest_, is_blank) - rest_.begin());
}

std::string_view Statements::word() {
    const std::string_view taken = peek();
    skip(taken.size());
    return taken;
}

std::string_view Statements::name() const {
    for (size_t at = rest_.find('#'); at != std::string_view::npos; at = rest_.find('#', at + 1)) {
        const bool alone = (at == 0 || is_blank(rest_[at - 1])) && (at + 1 == rest_.size() || is_blank(rest_[at + 1]));
        if (alone) return strip(rest_.substr(0, at));
    }
    return rest_;
}

std::string Statements::label(Warnings& warnings) const {
    return cut_name(unquote(name()), [&] { return where(); }, warnings);
}

std::optional<double> Statements::number_if_finite() {
    if (!has_word()) {
        throw error(fmt::format("{} needs more numbers", quote(keyword_)), "check that the file is complete");
    }
    const char *const first = rest_.data() + (rest_.front() == '+' ? 1 : 0), *const last = rest_.data() + rest_.size();
    double value = 0;
    const auto [end, failure] = std::from_chars(first, last, value);
    if (failure == std::errc{} && (end == last || is_blank(*end) || (*end == '#' && end[-1] != '.'))) {
        skip(end - rest_.data());
        return std::abs(value) <= max_coordinate ? std::optional(value) : std::nullopt;
    }

    const std::string_view text = word();
    if (failure == std::errc::result_out_of_range || text.find(".#") != std::string_view::npos) return std::nullopt;
    if (const size_t comma = text.find(','); comma != std::string_view::npos) {
        if (comma + 1 == text.size()) throw error(quote(text) + " ends in a comma", "separate numbers with spaces");
        throw error(quote(text) + " has a decimal comma",
                    "write numbers with a decimal point, and spaces between them");
    }
    throw error(quote(text) + " is not a number", "correct it, or export the file again");
}

double Statements::number() {
    const std::string_view before = rest_;
    if (const std::optional<double> value = number_if_finite()) return *value;
    rest_ = before;
    throw error(quote(peek()) + " is too large or not finite", "correct it, or export the file again");
}

std::string Statements::where() const { return fmt::format("{}:{}", file_, line_); }

Error Statements::error(std::string cause, std::string fix) const {
    return Error({where(), std::move(cause), std::move(fix)});
}

std::string quote(std::string_view word) {
    constexpr size_t longest = 60;
    return fmt::format("\"{}{}\"", word.substr(0, longest), word.size() > longest ? "..." : "");
}

std::string_view unquote(std::string_view name) {
    return name.size() >= 2 && name.front() == '"' && name.back() == '"' ? name.substr(1, name.size() - 2) : name;
}

}  // namespace tintype::obj
