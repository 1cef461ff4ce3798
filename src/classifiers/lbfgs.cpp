#include "mercer/classifiers/lbfgs.h"

#include <deque>

#include "mercer/simd/simd.h"

namespace mercer {
namespace {

constexpr size_t remembered = 12;

struct Secant {
  std::vector<float> step, change;  // in x, and in the gradient
  float curvature;                  // their dot product
};

/// The gradient times the inverse Hessian that the secants imply.
std::vector<float> newton_direction(std::vector<float> q, const std::deque<Secant>& secants) {
  if (secants.empty()) {
    simd::normalize(q);
    return q;
  }
  std::vector<float> shares(secants.size());
  for (size_t i = secants.size(); i-- > 0;) {
    shares[i] = simd::dot(secants[i].step, q) / secants[i].curvature;
    simd::add_scaled(q, -shares[i], secants[i].change);
  }
  simd::scale(q,
              secants.back().curvature / simd::dot(secants.back().change, secants.back().change));
  for (size_t i = 0; i < secants.size(); ++i) {
    simd::add_scaled(q, shares[i] - simd::dot(secants[i].change, q) / secants[i].curvature,
                     secants[i].step);
  }
  return q;
}

}  // namespace

void minimize(const Objective& objective, std::vector<float>& x,
              const std::function<bool(double)>& proceed, double least_fall) {
  std::vector<float> gradient(x.size()), next, next_gradient(x.size());
  std::deque<Secant> secants;
  for (double value = objective(x, gradient), fall = HUGE_VAL; fall > least_fall;) {
    std::vector<float> step = newton_direction(gradient, secants);
    simd::scale(step, -1);
    for (int halvings = 0;; ++halvings, simd::scale(step, 0.5F)) {
      if (halvings == 20) return;
      next = x;
      simd::add_scaled(next, 1, step);
      fall = value - objective(next, next_gradient);
      if (fall >= -1e-4 * simd::dot(step, gradient)) break;
    }
    std::vector<float> change = next_gradient;
    simd::add_scaled(change, -1, gradient);
    if (const float curvature = simd::dot(step, change); curvature > 0)
      secants.push_back({step, change, curvature});
    if (secants.size() > remembered) secants.pop_front();
    x = next;
    gradient = next_gradient;
    value -= fall;
    if (!proceed(value)) return;
  }
}

}  // namespace mercer
