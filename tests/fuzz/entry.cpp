#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/console.h"
#include "core/error.h"
#include "fuzz/targets.h"

// What libFuzzer calls. It leaves arguments with two dashes to us:
//
//     fuzzer --target=NAME [--render] [libFuzzer's options] FOLDER... or FILE...

using namespace tintype;
using namespace tintype::fuzz;

namespace {

const FuzzTarget* target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const std::span<char*> words(*arguments, *count);
    const auto is_given = [&](const std::string& word) { return std::ranges::count(words, word) > 0; };
    if (is_given("--render")) render_accepted_scenes();

    std::string names;
    for (const FuzzTarget& candidate : fuzz_targets()) {
        if (is_given(fmt::format("--target={}", candidate.name))) target = &candidate;
        names += fmt::format(" {}", candidate.name);
    }
    if (target != nullptr) return 0;
    print_line("give --target=NAME, with one of:" + names);
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    try {
        target->read({reinterpret_cast<const char*>(data), size});
    } catch (const Error&) {
        return 0;  // a refusal is a right answer
    }
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    Random random(seed);
    char* text = reinterpret_cast<char*>(data);
    return target->mutate({text, size}, random).copy(text, most);
}

// NOLINTEND(readability-identifier-naming)
