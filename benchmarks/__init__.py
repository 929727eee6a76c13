"""Benchmarks, each beside its baseline. Run them with `./run benchmark [NAME]`."""
