//: Title: Swapped pitches
//: About: cudaMemcpy2D takes two pitches. Each follows the pointer that it describes.
//: Rules: pitch-mismatch
#define ROWS 3
#define COLS 2

int m[ROWS][COLS] = {{1, 2}, {3, 4}, {5, 6}};

int main() {
  int* gpu;
  size_t pitch;
  //: On the device, rows start {pitch} bytes apart. On the host they lie end to end.
  //: Show: m, gpu
  cudaMallocPitch(&gpu, &pitch, sizeof m[0], ROWS);
#ifndef FIXED
  //: Ask: The device's pitch is given for the host's array. Where will the rows be read from?
  //: Show: m, gpu
  //: Say: From far beyond the array, {pitch} bytes apart. And they are written end to end, into the padding.
  //: Show: m, gpu
  cudaMemcpy2D(gpu, sizeof m[0], m, pitch, sizeof m[0], ROWS,
               cudaMemcpyHostToDevice);
#else
  //: Destination, its pitch; source, its pitch. Then the width in bytes, and the height in rows.
  //: Show: m, gpu
  cudaMemcpy2D(gpu, pitch, m, sizeof m[0], sizeof m[0], ROWS,
               cudaMemcpyHostToDevice);
#endif
  cudaFree(gpu);
}
