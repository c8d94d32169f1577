//: Title: Pitch and padding
//: About: cudaMallocPitch starts every row on a boundary, and leaves a gap after each.
//: Rules: pitch-mismatch
#define ROWS 3
#define COLS 2

int main() {
  int m[ROWS][COLS] = {{1, 2}, {3, 4}, {5, 6}};
  int* gpu;
  size_t pitch;
  //: A row needs only a few bytes, but rows start {pitch} bytes apart. That distance is the pitch.
  cudaMallocPitch(&gpu, &pitch, sizeof m[0], ROWS);
#ifndef FIXED
  //: Ask: A plain cudaMemcpy knows nothing of rows. Where will these {bytes} land?
  //: Say: All in the top row and its padding. The other rows get nothing.
  cudaMemcpy(gpu, m, sizeof m, cudaMemcpyHostToDevice);
#else
  //: cudaMemcpy2D copies row by row, and steps by each side's own pitch.
  cudaMemcpy2D(gpu, pitch, m, sizeof m[0], sizeof m[0], ROWS,
               cudaMemcpyHostToDevice);
#endif
  cudaFree(gpu);
}
