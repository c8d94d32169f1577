//: Title: Width in bytes, height in rows
//: About: Of a 2D copy's two sizes, only the width is multiplied by sizeof.
//: Rules: pitch-mismatch
#define ROWS 2
#define COLS 2

short m[ROWS][COLS] = {{1, 2}, {3, 4}};

int main() {
  short* gpu;
  size_t pitch, width = COLS * sizeof(short);
  //: The block has ROWS rows, each {width} bytes wide and padded to {pitch}.
  //: Show: m, gpu
  cudaMallocPitch(&gpu, &pitch, width, ROWS);
#ifndef FIXED
  //: Ask: The height is multiplied by sizeof too. How many rows will the copy ask for?
  //: Show: m, gpu
  //: Say: More than either side has: {bytes} of an array of {sizeof m}. The height counts rows.
  //: Show: m, gpu
  cudaMemcpy2D(gpu, pitch, m, width, width, ROWS * sizeof(short),
               cudaMemcpyHostToDevice);
#else
  //: With the height in rows, the copy moves {bytes}: the whole array and no more.
  //: Show: m, gpu
  cudaMemcpy2D(gpu, pitch, m, width, width, ROWS,
               cudaMemcpyHostToDevice);
#endif
  cudaFree(gpu);
}
