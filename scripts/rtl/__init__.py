"""Tools for the RTL: synthesis, proofs and planted faults."""
