//! `grade --sheet`: from a class's download to a table, a spreadsheet and feedback.
