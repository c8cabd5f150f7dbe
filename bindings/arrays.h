// Copies between NumPy arrays and the library's containers.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "killick/table.h"

namespace killick::python {

namespace nb = nanobind;

template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <class T>
using Rows = nb::ndarray<const T, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

template <class T, class Allocator>
nb::ndarray<nb::numpy, T> adopt(std::vector<T, Allocator> values,
                                std::initializer_list<std::size_t> shape) {
  auto* owned = new std::vector<T, Allocator>(std::move(values));
  const nb::capsule owner(
      owned, [](void* p) noexcept { delete static_cast<std::vector<T, Allocator>*>(p); });
  return {owned->data(), shape, owner};
}

template <class T, class Allocator>
nb::ndarray<nb::numpy, T> to_numpy(std::vector<T, Allocator> values) {
  const std::size_t size = values.size();
  return adopt(std::move(values), {size});
}

template <class T>
nb::ndarray<nb::numpy, double> to_numpy(const Table<T>& table) {
  std::vector<double> values;
  values.reserve(table.rows() * table.columns());
  for (std::size_t i = 0; i < table.rows(); ++i) {
    values.insert(values.end(), table.row(i).begin(), table.row(i).end());
  }
  return adopt(std::move(values), {table.rows(), table.columns()});
}

template <class T>
Table<T> to_table(const Rows<T>& array) {
  Table<T> table(array.shape(0), array.shape(1));
  for (std::size_t i = 0; i < table.rows(); ++i) {
    std::copy_n(array.data() + (i * table.columns()), table.columns(), table.data(i));
  }
  return table;
}

}  // namespace killick::python
