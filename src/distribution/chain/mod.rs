//! Markov chains, solved exactly.
