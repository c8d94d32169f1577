// Blurs a mosaic tile by tile: `tiles COUNT SIDE PASSES`. Every tile stays allocated, so blocks and steps grow
// together. The last download is one row too long, so that there is a finding to report and draw.
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Tile {
  std::vector<float> pixels;
  float* sharp;
  float* soft;
};

__global__ void blur(const float* from, float* to, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  to[y * side + x] = (from[y * side + x] + from[y * side + (x + 1) % side] + from[(y + 1) % side * side + x]) / 3;
}

int main(int, char** words) {
  const int side = atoi(words[2]);
  const size_t bytes = sizeof(float) * side * side;
  std::vector<Tile> tiles(atoi(words[1]));
  for (Tile& tile : tiles) {
    tile.pixels.resize(side * side);
    for (float& pixel : tile.pixels) pixel = rand() % 256;
    cudaMalloc(&tile.sharp, bytes);
    cudaMalloc(&tile.soft, bytes);
  }
  for (int pass = 0; pass < atoi(words[3]); ++pass) {
    for (Tile& tile : tiles) {
      cudaMemcpy(tile.sharp, tile.pixels.data(), bytes, cudaMemcpyHostToDevice);
      blur<<<dim3((side + 7) / 8, (side + 7) / 8), dim3(8, 8)>>>(tile.sharp, tile.soft, side);
      cudaMemcpy(tile.pixels.data(), tile.soft, bytes, cudaMemcpyDeviceToHost);
    }
  }
  std::vector<float> margin(side * (side + 1));
  cudaMemcpy(margin.data(), tiles.back().soft, margin.size() * sizeof(float), cudaMemcpyDeviceToHost);
  for (Tile& tile : tiles) {
    cudaFree(tile.sharp);
    cudaFree(tile.soft);
  }
}
