#pragma once

#include <functional>
#include <string>

namespace tintype::test {

/// The message of the Error that `action` throws, or "no error". Fails the test if the action takes more than two
/// seconds of processor time or 1 GiB of memory. Sanitizers slow it several times, so they are given ten seconds.
std::string refusal_under_caps(const std::function<void()>& action);

}  // namespace tintype::test
