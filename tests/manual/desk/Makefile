NVCC ?= nvcc

app: main.cu kernels.cu input.cpp
	$(NVCC) -g -Iinclude -o $@ $^
