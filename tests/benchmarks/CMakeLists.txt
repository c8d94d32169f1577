# Each memlane_benchmark() here is run by `./run bench`.
memlane_benchmark(source-to-report SCRIPT source_to_report.sh)
memlane_benchmark(recording SCRIPT recording.sh)
