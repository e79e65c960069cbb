//! `grade --sheet`: the verdicts on programs with one slip each.
