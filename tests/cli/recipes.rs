//! The CI recipes, run on clones that are shaped as each service makes them.
