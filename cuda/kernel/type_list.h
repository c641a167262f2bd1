#pragma once

#include <type_traits>

#include "kernel/portable.h"

namespace tintype::kernel {

/// The kinds of something, such as lobes or lights, which records refer to by number.
template <class... Types>
struct TypeList {
    template <class Type>
    static constexpr uint32_t index_of = [] {
        uint32_t index = 0;
        static_cast<void>(((std::is_same_v<Type, Types> || (++index, false)) || ...));
        return index;
    }();

    /// For a mask of them.
    template <class... Some>
    static constexpr uint32_t bits = ((1U << index_of<Some>) | ...);

    static constexpr size_t largest_size = [] {
        size_t size = 0;
        static_cast<void>(((size = sizeof(Types) > size ? sizeof(Types) : size), ...));
        return size;
    }();

    /// Calls `visitor` with the std::type_identity of type number `index`. Those outside `mask` are compiled out.
    template <uint32_t mask = ~0U, class Visitor>
    TT_INLINE static void visit(uint32_t index, const Visitor& visitor) {
        static_cast<void>((visit_if<Types, mask>(index, visitor) || ...));
    }

private:
    template <class Type, uint32_t mask, class Visitor>
    TT_INLINE static bool visit_if(uint32_t index, const Visitor& visitor) {
        if constexpr ((mask & bits<Type>) != 0) {
            if (index != index_of<Type>) return false;
            visitor(std::type_identity<Type>{});
            return true;
        } else {
            return false;
        }
    }
};

}  // namespace tintype::kernel
