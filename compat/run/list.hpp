#pragma once

#include <cstdlib>
#include <new>
#include <utility>

namespace pentad::run {

/// A sequence that needs no C++ runtime. Elements never move, and a loop over it also visits those added on the way.
template <class T>
class List {
  struct Node {
    T value;
    Node* next = nullptr;
  };

 public:
  struct Iterator {
    const Node* node;

    const T& operator*() const { return node->value; }
    void operator++() { node = node->next; }
    bool operator==(const Iterator&) const = default;
  };

  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  ~List() {
    while (Node* const node = first_) {
      first_ = node->next;
      node->~Node();
      std::free(node);
    }
  }

  template <class... Arguments>
  const T& add(Arguments&&... arguments) {
    void* const memory = std::malloc(sizeof(Node));
    if (memory == nullptr) std::abort();
    Node* const node = new (memory) Node{T(std::forward<Arguments>(arguments)...)};
    *std::exchange(end_, &node->next) = node;
    return node->value;
  }

  bool any(const auto& test) const {
    for (const T& value : *this) {
      if (test(value)) return true;
    }
    return false;
  }

  Iterator begin() const { return {first_}; }
  Iterator end() const { return {nullptr}; }

 private:
  Node* first_ = nullptr;
  Node** end_ = &first_;
};

}  // namespace pentad::run
