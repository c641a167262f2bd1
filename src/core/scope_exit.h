#pragma once

#include <utility>

namespace tintype {

/// Calls a function when the scope ends, by return or by exception.
template <class Function>
class ScopeExit {
public:
    explicit ScopeExit(Function function) : function_(std::move(function)) {}
    ScopeExit(const ScopeExit&) = delete;
    ScopeExit& operator=(const ScopeExit&) = delete;
    ~ScopeExit() { function_(); }

private:
    Function function_;
};

}  // namespace tintype
