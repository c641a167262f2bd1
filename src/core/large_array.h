#pragma once

#include <memory>
#include <type_traits>
#include <vector>

namespace tintype {

/// Leaves new items as they are found, unless they are given a value.
template <class Item>
struct UninitialisedAllocator : std::allocator<Item> {
    static_assert(std::is_trivially_copyable_v<Item>);

    using std::allocator<Item>::allocator;

    void construct(Item* /*item*/) {}
};

/// For an array that all the cores fill. Clearing it first would make one of them wait for every page.
template <class Item>
using LargeArray = std::vector<Item, UninitialisedAllocator<Item>>;

}  // namespace tintype
