// The parts of killick._core that have a file of their own.
#pragma once

#include <nanobind/nanobind.h>

namespace killick::python {

using Release = nanobind::call_guard<nanobind::gil_scoped_release>;

void bind_answers(nanobind::module_& m);
void bind_cleaning(nanobind::module_& m);
void bind_boilerplate(nanobind::module_& m);
void bind_cluster(nanobind::module_& m);
void bind_corpus(nanobind::module_& m);
void bind_inference(nanobind::module_& m);
void bind_fit_options(nanobind::module_& m);
void bind_joint_fit(nanobind::module_& m);
void bind_levels(nanobind::module_& m);
void bind_markers(nanobind::module_& m);
void bind_meaning(nanobind::module_& m);
void bind_paragraphs(nanobind::module_& m);
void bind_simulation(nanobind::module_& m);
void bind_text(nanobind::module_& m);

}  // namespace killick::python
