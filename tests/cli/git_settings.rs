//! Git as other people have set it up.
