"""Speed and memory targets. Run each as `python -m benchmarks.NAME`; it exits with 1 on a miss."""
