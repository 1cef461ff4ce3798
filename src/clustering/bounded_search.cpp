#include "bounded_search.h"

#include "mercer/linalg/rows.h"

namespace mercer {

namespace {

constexpr size_t searched_together = 1024;

}  // namespace

BoundedSearch::BoundedSearch(ConstView<float> x, const Matrix<float>& centres)
    : x_(x), homes_(x.rows()) {
  // The bounds should take no more memory than the rows.
  form_groups(centres, all_indices(centres.rows()),
              round_up(divide_up(centres.rows(), x.cols()), 32));
  bounds_ =
      Matrix<float>(divide_up(x.rows(), searched_together) * groups_.size(), searched_together);
}

// Two-means with halves of a fixed size, so that all groups but one fill whole tiles of a product.
void BoundedSearch::form_groups(const Matrix<float>& centres, Indices members, size_t group_size) {
  if (members.size() <= group_size) {
    std::ranges::sort(members);
    groups_.push_back({members, Codebook(pick_rows(centres, members))});
    return;
  }
  const auto cut = members.begin() + round_up(members.size() / 2, group_size);
  std::vector<float> heights(centres.rows());
  for (int round = 0; round < 8; ++round) {
    std::vector<float> axis = column_means(pick_rows(centres, {cut, members.end()}));
    simd::add_scaled(axis, -1, column_means(pick_rows(centres, {members.begin(), cut})));
    for (const size_t j : members) heights[j] = simd::dot(axis, centres.row(j));
    std::ranges::stable_sort(members, {}, [&](size_t j) { return heights[j]; });
  }
  form_groups(centres, {members.begin(), cut}, group_size);
  form_groups(centres, {cut, members.end()}, group_size);
}

void BoundedSearch::move_groups(const Matrix<float>& centres) {
  parallel_for(groups_.size(), [&](size_t g) {
    Matrix<float> moves = groups_[g].centres.words();
    groups_[g].centres = Codebook(pick_rows(centres, groups_[g].members));
    simd::add_scaled(moves.flat(), -1, groups_[g].centres.words().flat());
    groups_[g].longest_move = std::sqrt(simd::largest_magnitude(squared_row_norms(moves)));
  });
}

void BoundedSearch::search(size_t begin, size_t end, Codebook::Nearest& found) {
  const size_t n = end - begin;
  const ConstView<float> x = x_.row_range(begin, end);
  // Fetched in order, the rows reach the cache far sooner than when they are picked.
  for (size_t i = 0; i < n; ++i) prefetch(x.row(i));
  const View<float> bounds =
      bounds_.block(begin / searched_together * groups_.size(), 0, groups_.size(), n);
  std::vector<float> best(n, HUGE_VALF), slack(n);

  const auto compare = [&](size_t g, std::span<const uint32_t> rows) {
    const Codebook::Nearest near = groups_[g].centres.nearest(x, rows);
    for (size_t t = 0; t < rows.size(); ++t) {
      const size_t i = rows[t];
      bounds(g, i) = std::sqrt(near.squared_distances[t]);
      if (bounds(g, i) >= best[i]) continue;
      best[i] = bounds(g, i);
      homes_[begin + i] = g;
      found.words[begin + i] = groups_[g].members[near.words[t]];
      found.squared_distances[begin + i] = near.squared_distances[t];
    }
  };

  // A row's last home comes first: it most likely gives the distance that rules the others out.
  std::vector<std::vector<uint32_t>> residents(groups_.size());
  for (uint32_t i = 0; i < n; ++i) residents[homes_[begin + i]].push_back(i);
  for (size_t g = 0; g < groups_.size(); ++g) {
    simd::scale(bounds.row(g), 1, -groups_[g].longest_move);
    compare(g, residents[g]);
  }
  std::vector<uint32_t> doubtful(n);
  for (size_t g = 0; g < groups_.size(); ++g) {
    slack = best;
    simd::add_scaled(slack, -1, bounds.row(g));
    compare(g,
            {doubtful.data(), simd::routines().indices_above(doubtful.data(), slack.data(), 0, n)});
  }
}

Codebook::Nearest BoundedSearch::nearest(const Matrix<float>& centres) {
  move_groups(centres);

  Codebook::Nearest found{Indices(x_.rows()), std::vector<float>(x_.rows())};
  parallel_ranges(x_.rows(), searched_together,
                  [&](size_t begin, size_t end) { search(begin, end, found); });
  return found;
}

}  // namespace mercer
