#pragma once

#include <span>
#include <string_view>

#include "core/error.h"
#include "scene/scene.h"

// A heavy library reads its formats in a process of its own, so it costs nothing until it is wanted, and cannot take
// ours down. The programs, from src/converters, are carried inside this one.

namespace tintype {

struct Converter {
    std::string_view library;  // "OpenUSD"
    std::string_view formats;  // "USD"
    std::string_view program;  // its bytes; empty if it has not been built
    bool is_python = false;
    bool reads_other_files = false;  // which may be far larger than the one that is named
    double patience = 10;            // seconds for which it may show no progress with a small file
    std::string_view how_to_get_it;
};

enum ConverterId : uint8_t { usd_converter, assimp_converter, cad_converter };

std::span<const Converter> converters();

/// Unset if it can be run. That is found by running it.
std::optional<Problem> why_not(const Converter& converter);

/// What it makes of `file`, as src/converters/README.md describes. Throws Error.
std::string convert(const Converter& converter, const fs::path& file, const ImportOptions& options);

}  // namespace tintype
