// Requests and results as plain numbers, for the code that sends or stores them and need not know
// what they mean. The bytes are for machines that run the same release; they are no storage format.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "killick/passes.h"

namespace killick {

using AnyRequest =
    std::variant<TotalsRequest, CooccurrenceRequest, ExpectationRequest, CompletionRequest>;

std::string serialise(const TotalsRequest& request);
std::string serialise(const CooccurrenceRequest& request);
std::string serialise(const ExpectationRequest& request);
std::string serialise(const CompletionRequest& request);

/// Throws Error.
AnyRequest parse_request(std::string_view bytes);

/// Where all the numbers of a result lie.
struct ResultParts {
  std::vector<std::span<FixedSum>> sums;
  WordSums* by_word = nullptr;  // Null if the result has no such table.

  /// Add a result of the same shape: all of it, or all but its table.
  void add(const ResultParts& other) const;
  void add_sums(const ResultParts& other) const;
};

ResultParts parts_of(TotalsResult& result);
ResultParts parts_of(CooccurrenceResult& result);
ResultParts parts_of(ExpectationResult& result);
ResultParts parts_of(CompletionResult& result);

/// The type of a request's result. They are only declared, for use in decltype.
TotalsResult result_type(const TotalsRequest&);
CooccurrenceResult result_type(const CooccurrenceRequest&);
ExpectationResult result_type(const ExpectationRequest&);
CompletionResult result_type(const CompletionRequest&);

/// Zeros, in the shape of the request's result.
template <class Request>
auto zeros_for(const Request& request, std::size_t words) {
  decltype(result_type(request)) result;
  shape_result(request, words, result);
  return result;
}

}  // namespace killick
