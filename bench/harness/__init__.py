"""What the benchmarks have in common: the scenes, the scorer, the renderers and the report."""
