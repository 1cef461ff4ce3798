#include "mercer/pipeline/context.h"

namespace mercer {

Timings::Scope::Scope(Timings& timings, const std::string& stage) {
  if (std::this_thread::get_id() != timings.driver_) return;
  timings_ = &timings;
  outer_ = timings.switch_to(&timings.seconds_[stage]);
}

Timings::Scope::~Scope() {
  if (timings_ != nullptr) timings_->switch_to(outer_);
}

double* Timings::switch_to(double* account) {
  if (account_ != nullptr) *account_ += since_switch_.seconds();
  since_switch_ = {};
  return std::exchange(account_, account);
}

}  // namespace mercer
