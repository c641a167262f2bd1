#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"
#include "core/warnings.h"

namespace tintype::obj {

/// Walks the syntax that OBJ and MTL share: a keyword and its words on each line, with comments and continuations.
/// The views that it returns last until the next statement.
class Statements {
public:
    /// `text` must outlive the reader.
    Statements(std::string_view text, std::string file);

    /// Moves to the next statement; false at the end of the file.
    bool next();

    /// In lower case.
    std::string_view keyword() const { return keyword_; }

    bool has_word() const { return !rest_.empty() && rest_.front() != '#'; }
    std::string_view peek() const;
    std::string_view word();  // empty once there are no more

    /// The remaining words as one name. A # that starts a word belongs to it, as in "Material #25".
    std::string_view name() const;

    /// As `name`, without quotes, for one that is kept. It is cut to a length that can be copied freely, with a
    /// warning.
    std::string label(Warnings& warnings) const;

    /// Takes a word that must be a number of a size that floats can work with. Throws Error.
    double number();

    /// As `number`, but a NaN or an infinity, however the exporter spells it, gives nothing.
    std::optional<double> number_if_finite();

    std::string where() const;
    Error error(std::string cause, std::string fix) const;

private:
    std::string_view take_line();
    std::string_view join_continued(std::string_view line);
    void skip(size_t letters);

    std::string_view text_;  // after the current statement
    std::string_view rest_;  // of the current statement; starts at a word
    std::string file_, keyword_, joined_;
    char line_end_;
    size_t line_ = 0, lines_taken_ = 0;
};

/// A word from a file, in quotes and cut to a length that suits a message.
std::string quote(std::string_view word);

/// `name` without the quotes that some exporters put around it.
std::string_view unquote(std::string_view name);

}  // namespace tintype::obj
