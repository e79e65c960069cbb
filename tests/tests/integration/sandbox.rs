//! What a student's code cannot do.
