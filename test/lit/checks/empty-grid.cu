// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes | FileCheck %s %quiet
// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --config='{CheckOptions: {rure-empty-grid.PlainIntegers: true}}' \
// RUN:   | FileCheck %s %quiet --check-prefixes=CHECK,PLAIN

#include <vector>

static __global__ void work() {}

struct Matrix {
  long Sizes[2];
  long size(int Axis) const { return Sizes[Axis]; }
};

void items(const std::vector<float> &Items) {
  work<<<(Items.size() + 255) / 256, 256>>>();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch when 'Items.size()' is 0 on sm_80: gridDim.x is then 0, and must be at least 1 [rure-empty-grid]
}

void rows(const Matrix &M) {
  long Rows = M.size(0);
  work<<<Rows, 256>>>();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch when 'Rows' is 0
  // CHECK: :[[@LINE-3]]:15: note: 'Rows' is 'M.size(0)'
}

void plain(int N) { work<<<(N + 255) / 256, 256>>>(); }
// PLAIN: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch when 'N' is 0

void returns(const std::vector<float> &Items) {
  if (Items.empty())
    return;
  work<<<(Items.size() + 255) / 256, 256>>>();
}
void ends(const std::vector<float> &Items) {
  if (Items.begin() != Items.end())
    work<<<Items.size(), 256>>>();
}
void oneMore(const Matrix &M) { work<<<M.size(0) / 256 + 1, 256>>>(); }
void fills(std::vector<float> &Items) {
  Items.push_back(1);
  work<<<Items.size(), 256>>>();
}
void own() {
  std::vector<float> Items(1000);
  work<<<(Items.size() + 255) / 256, 256>>>();
}
