#pragma once

namespace killick {

/// Many threads may add to one total. The C++ library of most Macs lacks std::atomic_ref.
template <class Whole>
void add_atomically(Whole& total, Whole more) {
  __atomic_fetch_add(&total, more, __ATOMIC_RELAXED);
}

}  // namespace killick
