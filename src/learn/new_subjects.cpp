#include "learn/new_subjects.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "kernels/sums.h"
#include "learn/spectral/cooccurrence.h"

namespace killick {
namespace {

// Each costs a column of one pass.
constexpr std::size_t kMostNewWords = 64;
// A word that the model lacks may have been in a few documents, and too rare to enter.
constexpr double kLeastEarlierDocuments = 2;

struct NewWord {
  std::size_t word;
  double evidence;  // The logarithm of the likelihood ratio.
};

// The surest first.
std::vector<NewWord> new_words(const WordTotals& totals, const WordHistory& history,
                               const Tuning& tuning) {
  std::vector<NewWord> found;
  for (std::size_t w = 0; w < totals.tokens.size(); ++w) {
    const double now = totals.document_frequencies[w];
    if (now == 0) continue;
    const double before =
        std::max(history.earlier[w] * now / totals.tokens[w], kLeastEarlierDocuments);
    const double ratio =
        history.earlier[w] >= 1 ? history.expected[w] / history.earlier[w] : history.usual_ratio;
    if (now < tuning.new_word_growth * ratio * before) continue;
    const double usual = (now + before) / (1 + ratio);
    const double evidence =
        (now * std::log(now / (usual * ratio))) + (before * std::log(before / usual));
    if (evidence >= tuning.new_word_evidence) found.push_back({.word = w, .evidence = evidence});
  }
  std::ranges::sort(found, {},
                    [](const NewWord& one) { return std::pair(-one.evidence, one.word); });
  found.resize(std::min(found.size(), kMostNewWords));
  return found;
}

// A column for each new word, which sums to 1.
Matrix companies_of(const std::vector<NewWord>& words, PassRunner& batch, const WordTotals& totals,
                    const std::vector<double>& scaling, const Tuning& tuning, Workers& workers) {
  Matrix units(scaling.size(), words.size());
  for (std::size_t i = 0; i < words.size(); ++i) units(words[i].word, i) = 1;
  Matrix companies(units.rows(), units.columns());
  Cooccurrence(batch, kAllFolds, totals, tuning, workers)
      .apply(units, std::vector<double>(scaling.size()), companies);
  for (std::size_t w = 0; w < companies.rows(); ++w) {
    for (float& pairs : companies.row(w))
      pairs = std::max(0.0F, pairs / static_cast<float>(scaling[w]));
  }
  const std::vector<double> sums = column_sums(companies);
  for (std::size_t w = 0; w < companies.rows(); ++w) {
    for (std::size_t i = 0; i < sums.size(); ++i)
      companies(w, i) /= static_cast<float>(sums[i] + 1e-30);
  }
  return companies;
}

// The cosines between the roots of the companies, less those of the batch. A word is in its own.
Table<double> likeness_of(Matrix companies, const std::vector<NewWord>& words,
                          const WordTotals& totals, Workers& workers) {
  const double all = totals.all_tokens();
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t w = words[i].word;
    companies(w, i) = static_cast<float>(totals.tokens[w] / totals.document_frequencies[w] *
                                         totals.documents / all);
  }
  for (std::size_t w = 0; w < companies.rows(); ++w) {
    const auto usual = static_cast<float>(std::sqrt(totals.tokens[w] / all));
    for (float& chance : companies.row(w)) chance = std::max(0.0F, std::sqrt(chance) - usual);
  }
  const Table<double> products = inner_products(view(companies), view(companies), workers);
  Table<double> cosines(words.size(), words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (std::size_t j = 0; j < words.size(); ++j) {
      cosines(i, j) = products(i, j) / std::sqrt((products(i, i) * products(j, j)) + 1e-30);
    }
  }
  return cosines;
}

// For each company, its largest Bhattacharyya coefficient with an earlier topic or with all of
// them.
std::vector<double> familiarity_of(const Matrix& companies, const WordHistory& history) {
  const std::size_t k = history.topics.columns();
  const double all = std::reduce(history.earlier.begin(), history.earlier.end());
  Table<double> overlaps(companies.columns(), k + 1);
  std::vector<double> roots(k + 1);
  for (std::size_t w = 0; w < companies.rows(); ++w) {
    if (std::ranges::max(companies.row(w)) == 0) continue;
    std::ranges::transform(history.topics.row(w), roots.begin(),
                           [](float p) { return std::sqrt(p); });
    roots[k] = std::sqrt(history.earlier[w] / all);
    for (std::size_t i = 0; i < companies.columns(); ++i) {
      if (companies(w, i) > 0) add_scaled(roots, std::sqrt(companies(w, i)), overlaps.row(i));
    }
  }
  std::vector<double> largest(overlaps.rows());
  for (std::size_t i = 0; i < largest.size(); ++i) largest[i] = std::ranges::max(overlaps.row(i));
  return largest;
}

// For each subject, the positions of its new words, with the leader first.
std::vector<std::vector<std::size_t>> subjects_among(const std::vector<NewWord>& words,
                                                     const Table<double>& likeness,
                                                     const std::vector<double>& familiarity,
                                                     const WordTotals& totals,
                                                     const Tuning& tuning) {
  const double least_documents =
      std::max(tuning.new_subject_documents, tuning.new_subject_share * totals.documents);
  std::vector<std::vector<std::size_t>> subjects;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto nearness = [&](const auto& subject) { return likeness(i, subject.front()); };
    const auto nearest = std::ranges::max_element(subjects, {}, nearness);
    if (nearest != subjects.end() && nearness(*nearest) >= tuning.same_subject_cosine) {
      nearest->push_back(i);
    } else if (words[i].evidence >= tuning.new_subject_evidence &&
               familiarity[i] < tuning.old_subject_overlap &&
               totals.document_frequencies[words[i].word] >= least_documents) {
      subjects.push_back({i});
    }
  }
  return subjects;
}

}  // namespace

NewSubjects find_new_subjects(PassRunner& batch, const WordTotals& totals,
                              const WordHistory& history, std::size_t most, const Tuning& tuning,
                              Workers& workers) {
  const std::vector<NewWord> words = new_words(totals, history, tuning);
  if (words.empty() || words[0].evidence < tuning.new_subject_evidence) return {};
  const Matrix companies =
      companies_of(words, batch, totals, word_scaling(totals.tokens, tuning), tuning, workers);
  auto subjects = subjects_among(words, likeness_of(companies, words, totals, workers),
                                 familiarity_of(companies, history), totals, tuning);
  const std::size_t left_out = subjects.size() - std::min(subjects.size(), most);
  subjects.resize(subjects.size() - left_out);
  if (subjects.empty()) return {.leaders = {}, .left_out = left_out, .memberships = {}};

  NewSubjects found{.leaders = {},
                    .left_out = left_out,
                    .memberships = Matrix(totals.tokens.size(), subjects.size())};
  const double usual_length = totals.all_tokens() / totals.documents;
  for (std::size_t s = 0; s < subjects.size(); ++s) {
    found.leaders.push_back(words[subjects[s].front()].word);
    for (const std::size_t i : subjects[s]) {
      const std::size_t own = words[i].word;
      const double beside = usual_length * totals.document_frequencies[own];
      // The documents of one subject's words overlap, so the largest claim counts.
      for (std::size_t w = 0; w < totals.tokens.size(); ++w) {
        if (totals.tokens[w] == 0) continue;
        const double claim = w == own ? 1 : beside * companies(w, i) / totals.tokens[w];
        found.memberships(w, s) = std::max(found.memberships(w, s), static_cast<float>(claim));
      }
    }
  }
  for (std::size_t w = 0; w < totals.tokens.size(); ++w) {
    const auto row = found.memberships.row(w);
    const auto scale = static_cast<float>(tuning.max_head_start) /
                       std::max(1.0F, std::reduce(row.begin(), row.end()));
    for (float& membership : row) membership *= scale;
  }
  return found;
}

}  // namespace killick
