//! The census: many games advanced together, classified and written as rows.

pub mod row;
