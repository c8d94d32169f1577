//: Title: Finding a pitched row in a kernel
//: About: Row r starts r * pitch bytes into the block, not r * width elements.
//: Rules: pitch-mismatch, padding-access
#define ROWS 3
#define COLS 2

__global__ void number(int* m, size_t pitch) {
  int r = threadIdx.y, c = threadIdx.x;
#ifndef FIXED
  m[r * COLS + c] = 10 * r + c;
#else
  int* row = (int*)((char*)m + r * pitch);
  row[c] = 10 * r + c;
#endif
}

int main() {
  int* gpu;
  size_t pitch;
  //: The rows of this block start {pitch} bytes apart.
  cudaMallocPitch(&gpu, &pitch, COLS * sizeof(int), ROWS);
  //: Ask: The kernel indexes m[r * COLS + c], as for a flat matrix. Where will the lower rows land?
  //: Say: In the padding of the top row. A GPU reports nothing, since the padding belongs to the block.
  //: Fixed: The pitch is in bytes, so step with a char*, and then index the row as usual.
  number<<<1, dim3(COLS, ROWS)>>>(gpu, pitch);
  cudaFree(gpu);
}
