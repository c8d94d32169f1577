# Each memlane_benchmark() here is run by `./run bench`.
