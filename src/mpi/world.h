#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace tintype::mpi {

/// The ranks of the job, and every call to MPI. Data travels as bytes, so all ranks run one build. A failure of MPI
/// ends the job. Only the thread that made it may use it.
class World {
public:
    World(int& argument_count, char**& arguments);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    int rank() const { return rank_; }
    int size() const { return size_; }
    bool leads() const { return rank_ == 0; }

    /// Among those on this computer.
    int local_rank() const { return local_rank_; }
    const std::string& host() const { return host_; }

    // Every rank calls these three together. One that has to wait sleeps, and leaves its core to the others.

    /// Each rank gets its element of rank 0's `all`.
    template <class Plain>
    Plain scatter(const std::vector<Plain>& all) const {
        static_assert(std::is_trivially_copyable_v<Plain>);
        Plain mine{};
        scatter_bytes(all.data(), &mine, sizeof(Plain));
        return mine;
    }

    /// Rank 0 gets everyone's `mine`, and the others nothing.
    template <class Plain>
    std::vector<Plain> gather(const Plain& mine) const {
        static_assert(std::is_trivially_copyable_v<Plain>);
        std::vector<Plain> all(leads() ? size_ : 0);
        gather_bytes(&mine, all.data(), sizeof(Plain));
        return all;
    }

    std::vector<std::string> gather_text(const std::string& mine) const;

    /// A string or a vector of plain data, of any length.
    template <class Container>
    void send(const Container& items, int to) const {
        static_assert(std::is_trivially_copyable_v<typename Container::value_type>);
        const size_t count = items.size();
        send_bytes(std::as_bytes(std::span(&count, 1)), to);
        send_bytes(std::as_bytes(std::span(items)), to);
    }

    template <class Container>
    void receive(Container& items, int from) const {
        size_t count = 0;
        receive_bytes(std::as_writable_bytes(std::span(&count, 1)), from);
        items.resize(count);
        receive_bytes(std::as_writable_bytes(std::span(items)), from);
    }

    /// Ends every rank.
    [[noreturn]] static void abort(int exit_code);

private:
    static void scatter_bytes(const void* all, void* mine, int bytes);
    static void gather_bytes(const void* mine, void* all, int bytes);
    static void send_bytes(std::span<const std::byte> bytes, int to);
    static void receive_bytes(std::span<std::byte> bytes, int from);

    int rank_ = 0, size_ = 1, local_rank_ = 0;
    std::string host_;
};

}  // namespace tintype::mpi
