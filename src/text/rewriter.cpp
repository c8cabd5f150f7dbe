#include "text/rewriter.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace killick {

void Rewriter::start(std::string_view text, std::vector<std::size_t>* origins) {
  text_ = text;
  origins_ = origins;
  if (origins == nullptr) return;
  origins->resize(text.size() + 1);
  std::iota(origins->begin(), origins->end(), 0);
}

void Rewriter::copy_up_to(std::size_t end) {
  next_.append(text_.substr(copied_, end - copied_));
  if (origins_ == nullptr) return;
  const auto some = std::span(*origins_).subspan(copied_, end - copied_);
  next_origins_.insert(next_origins_.end(), some.begin(), some.end());
}

void Rewriter::replace(std::size_t begin, std::size_t end, std::string_view with) {
  if (end < copied_) return;
  begin = std::max(begin, copied_);
  copy_up_to(begin);
  next_.append(with);
  if (origins_ != nullptr) next_origins_.resize(next_.size(), (*origins_)[begin]);
  copied_ = end;
  changed_ = true;
}

bool Rewriter::finish_step() {
  if (!changed_) return false;
  copy_up_to(text_.size());
  if (origins_ != nullptr) {
    next_origins_.push_back(origins_->back());
    origins_->swap(next_origins_);
    next_origins_.clear();
  }
  current_.swap(next_);
  next_.clear();
  text_ = current_;
  copied_ = 0;
  changed_ = false;
  return true;
}

}  // namespace killick
