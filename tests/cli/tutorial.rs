//! The tutorial, replayed.
