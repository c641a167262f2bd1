#include "import/pbrt/includes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "core/files.h"

namespace tintype::pbrt {
namespace {

constexpr size_t max_include_depth = 64;
constexpr uint64_t max_includes = 100'000;

/// With every repeat written out, the text may grow to the larger of these.
constexpr uint64_t always_allowed_bytes = uint64_t{1} << 30, max_growth = 100;

/// What a file comes to with all that it includes.
struct Expansion {
    uint64_t includes = 0, bytes = 0, shapes = 0;
};

bool is_include(const Token& token) {
    if (token.kind != Token::Kind::word || (token.text[0] != 'I' && token.text[0] != 'i')) return false;
    const std::string keyword = lower_case(token.text);
    return keyword == "include" || keyword == "import";
}

class IncludeCounter {
public:
    explicit IncludeCounter(const Context& context) : context_(context) {}

    Expansion measure(const fs::path& file, const Reference& reference, size_t depth) {
        std::error_code ignored;
        const auto [entry, is_new] = known_.try_emplace(fs::canonical(file, ignored));
        if (is_new) entry->second = scan(file, depth);
        if (entry->second) return *entry->second;
        throw Error(
            {reference.where.text(), fmt::format("\"{}\" includes itself", reference.name), "remove the cycle"});
    }

private:
    Expansion scan(const fs::path& file, size_t depth) {
        Lexer lexer(file);
        distinct_bytes_ += lexer.size();
        Expansion total{.bytes = lexer.size()};
        std::map<std::string, Expansion> by_name;
        for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
            if (token.kind == Token::Kind::word && token.text == "Shape") ++total.shapes;
            if (!is_include(token) || lexer.peek().kind != Token::Kind::string) continue;
            const Reference name{unescape(lexer.next().text), lexer.locate(token)};
            check_include_depth(depth, name.where);
            const auto [entry, is_new] = by_name.try_emplace(name.name);
            if (is_new) entry->second = measure(locate_include(name, file, context_), name, depth + 1);
            total = {total.includes + 1 + entry->second.includes, total.bytes + entry->second.bytes,
                     total.shapes + entry->second.shapes};
            check(total, name.where);
        }
        return total;
    }

    void check(Expansion total, const Location& where) const {
        const uint64_t most_bytes = std::max(always_allowed_bytes, max_growth * distinct_bytes_);
        if (total.includes <= max_includes && total.bytes <= most_bytes && total.shapes <= max_shapes) return;
        const std::string excess = total.bytes > most_bytes    ? format_bytes(most_bytes) + " of text"
                                   : total.shapes > max_shapes ? format_count(max_shapes) + " shapes"
                                                               : format_count(max_includes) + " files";
        throw Error(
            {where.text(), "repeated includes come to more than " + excess, "repeat geometry with ObjectInstance"});
    }

    const Context& context_;
    std::map<fs::path, std::optional<Expansion>> known_;  // unset while the file is open
    uint64_t distinct_bytes_ = 0;
};

}  // namespace

fs::path locate_include(const Reference& name, const fs::path& includer, const Context& context) {
    std::optional<fs::path> file = context.locate(name.name, name.where);
    if (!file)
        file = locate_source(context.scene, includer.parent_path(), name.name, name.where.text(), context.warnings);
    if (file) return *file;
    throw Error({name.where.text(), fmt::format("the included file \"{}\" is missing", name.name), "correct the name"});
}

void check_include_depth(size_t depth, const Location& where) {
    if (depth < max_include_depth) return;
    throw Error({where.text(), fmt::format("includes are nested more than {} deep", max_include_depth),
                 "include them from the main file"});
}

void check_includes(const fs::path& main_file, const Context& context) {
    IncludeCounter(context).measure(main_file, {}, 0);
}

}  // namespace tintype::pbrt
