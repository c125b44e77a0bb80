"""Counts what a kernel executes, by interpreting its sm_90 machine code on a launch that the
simulated device recorded. docs/counts.md has the method and its limits."""
