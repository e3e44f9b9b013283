"""Speed and memory, measured beside baselines. Each module runs as `python -m benchmarks.NAME`."""
