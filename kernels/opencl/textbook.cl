// The textbook kernels. kernels/cuda/textbook.cu holds the same ones, line for line, and
// kernels/textbook/sweep.hpp explains a sweep.

typedef struct {
  ulong rows;
  ulong columns;
  ulong row_step;
  ulong column_step;
} Sweep;

typedef struct {
  ulong row;
  ulong column;
} Cell;

// A thread with no work starts past the last row.
Cell first_cell(Sweep sweep) {
  const ulong row = get_global_id(1);
  const ulong column = get_global_id(0);
  const bool has_work = row < sweep.row_step ? column < sweep.columns
                                             : row == sweep.row_step && column < sweep.column_step;
  const Cell cell = {has_work ? row : sweep.rows, column};
  return cell;
}

Cell next_cell(Cell cell, Sweep sweep) {
  cell.row += sweep.row_step;
  cell.column += sweep.column_step;
  if (cell.column >= sweep.columns) {
    cell.row += 1;
    cell.column -= sweep.columns;
  }
  return cell;
}

kernel void multiply(global const float* a, global const float* b, global float* c, ulong rows,
                     ulong side, ulong row_step, ulong column_step) {
  const Sweep sweep = {rows, side, row_step, column_step};
  for (Cell at = first_cell(sweep); at.row < rows; at = next_cell(at, sweep)) {
    float sum = 0;
    for (ulong k = 0; k < side; ++k) {
      sum += a[at.row * side + k] * b[k * side + at.column];
    }
    c[at.row * side + at.column] = sum;
  }
}

kernel void life_step(global const uchar* from, global uchar* to, ulong rows, ulong width,
                      ulong row_step, ulong column_step) {
  const Sweep sweep = {rows, width, row_step, column_step};
  for (Cell at = first_cell(sweep); at.row < rows; at = next_cell(at, sweep)) {
    global const uchar* above = from + ((at.row == 0 ? rows : at.row) - 1) * width;
    global const uchar* level = from + at.row * width;
    global const uchar* below = from + (at.row + 1 == rows ? 0 : at.row + 1) * width;
    const ulong x = at.column;
    const ulong left = (x == 0 ? width : x) - 1;
    const ulong right = x + 1 == width ? 0 : x + 1;
    const int neighbours = above[left] + above[x] + above[right] + level[left] + level[right] +
                           below[left] + below[x] + below[right];
    to[at.row * width + x] = neighbours == 3 || (neighbours == 2 && level[x] != 0) ? 1 : 0;
  }
}

// Floats suffice, and many devices have no doubles: a thread's sum is compensated (Kahan), and a
// group's is a tree. The group's size is a power of two.
kernel void sum_groups(global const float* values, global float* group_sums, ulong length,
                       ulong threads, local float* tree) {
  const ulong thread = get_global_id(0);
  float sum = 0;
  float excess = 0;
  for (ulong i = thread; thread < threads && i < length; i += threads) {
    const float term = values[i] - excess;
    const float next = sum + term;
    excess = (next - sum) - term;
    sum = next;
  }
  const size_t lane = get_local_id(0);
  tree[lane] = sum;
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < stride) {
      tree[lane] += tree[lane + stride];
    }
  }
  if (lane == 0) {
    group_sums[get_group_id(0)] = tree[0];
  }
}
