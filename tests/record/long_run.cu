// Many uneventful passes. With an argument, a few of them go wrong, long after their causes.
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void bump(int* cells, int index) { ++cells[index]; }

int main(int count, char** words) {
  const char mode = count > 1 ? words[1][0] : 0;
  int small[4] = {};
  int spare[4] = {};
  int* late = nullptr;
  int* gone = nullptr;
  for (int pass = 0; pass < 40'000; ++pass) {
    int* cells = nullptr;
    cudaMalloc(&cells, 8 * sizeof(int));
    cudaMemset(cells, 0, 8 * sizeof(int));
    bump<<<1, 1>>>(cells, mode == 'w' && pass == 20'001 ? 8 : 0);
    cudaMemcpy(cells, small, (mode == 'w' && pass == 25'001 ? 5 : 4) * sizeof(int), cudaMemcpyHostToDevice);
    if (pass >= 18'001 && late == nullptr) cudaMalloc(&late, sizeof spare);
    // Only some pass that is left out writes these bytes, which a much later one reads.
    cudaMemset(pass == 19'001 ? late : cells, 0, sizeof spare);
    if (pass == 30'001) cudaMemcpy(spare, late, sizeof spare, cudaMemcpyDeviceToHost), printf("%d", spare[3]);
    if (pass == 34'900) cudaMalloc(&gone, sizeof(int)), cudaFree(gone);
    if (mode == 'w' && pass == 35'001) cudaMemset(gone, 0, sizeof(int));
    if (mode != 'l') cudaFree(cells);
  }
  cudaFree(late);
}
