"""What the benchmarks have in common: the scenes, the scorer, the two renderers and the report."""
